#pragma once

#include "amd/aco/late_rules.h"

namespace scoria::aco::gfx9 {

void insert_wait_states(Program& program);

constexpr LateRules kLateRules = {
    .vector_cost = 4,
    .scalar_cost = 4,
    .invalidate_outer_cache = Opcode::buffer_wbinvl1,
    .issues_in_turns = true,
    .lds_granule_bytes = 512,
    .sgprs_per_simd = 800,
    .resolve_hazards = insert_wait_states,
};

}  // namespace scoria::aco::gfx9
