#pragma once

#include "amd/aco/late_rules.h"

namespace scoria::aco::gfx10_3 {

constexpr LateRules kLateRules = {
    .heeds_removal_flag = true,
    .vector_cost = 1,
    .scalar_cost = 2,
    .invalidate_outer_cache = Opcode::buffer_gl1_inv,
    .invalidate_inner_cache = Opcode::buffer_gl0_inv,
    .longest_clause = 63,
    .clauses_mix_samples_and_loads = true,
    .cache_line_words = 16,
    .lds_granule_bytes = 1024,
};

}  // namespace scoria::aco::gfx10_3
