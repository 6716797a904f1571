#pragma once

#include "amd/aco/late_rules.h"

namespace scoria::aco::gfx11 {

void pair_instructions(Program& program);
void resolve_hazards(Program& program);
void insert_delays(Program& program);

constexpr LateRules kLateRules = {
    .heeds_removal_flag = true,
    .vector_cost = 1,
    .scalar_cost = 2,
    .invalidate_outer_cache = Opcode::buffer_gl1_inv,
    .invalidate_inner_cache = Opcode::buffer_gl0_inv,
    .can_release_vgprs = true,
    .longest_clause = 32,  // The field holds 63, but longer ones meet a hardware bug.
    .cache_line_words = 32,
    .has_mask_write_hazard = true,
    .lds_granule_bytes = 1024,
    .pair_instructions = pair_instructions,
    .resolve_hazards = resolve_hazards,
    .insert_delays = insert_delays,
};

}  // namespace scoria::aco::gfx11
