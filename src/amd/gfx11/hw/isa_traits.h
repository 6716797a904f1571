#pragma once

#include "amd/hw/isa/instruction.h"

namespace scoria::amd::gfx11 {

inline constexpr isa::Traits kIsaTraits = {
    .sgprs = 106,
    .constant_bus_limit = 2,
    .has_null = true,
    .has_vop3_literals = true,
    .has_dpp8 = true,
    .has_dpp_row_share = true,
    .has_vop3_dpp = true,
    .has_register_halves = true,
    .has_dual_issue = true,
    .has_dlc = true,
    .global_offset_bits = 13,
    .has_scratch_without_address = true,
    .has_scratch_with_both_addresses = true,
    .max_lgkm_count = 63,
    .has_image_dimension = true,
    .max_image_address_ranges = 5,
    .export_targets = isa::kCommonExportTargets | isa::export_targets(isa::kExportPrimitive) |
                      isa::export_targets(isa::kExportDualSource, 2),
};

}  // namespace scoria::amd::gfx11
