#pragma once

#include "amd/hw/isa/instruction.h"

namespace scoria::amd::gfx10_3 {

inline constexpr isa::Traits kIsaTraits = {
    .sgprs = 106,
    .constant_bus_limit = 2,
    .has_null = true,
    .has_vop3_literals = true,
    .has_sdwa = true,
    .has_dpp8 = true,
    .has_dpp_row_share = true,
    .has_dlc = true,
    .global_offset_bits = 12,
    .has_scratch_without_address = true,
    .max_lgkm_count = 63,
    .has_image_dimension = true,
    .max_image_address_ranges = isa::kMaxImageAddresses,
    .export_targets = isa::kCommonExportTargets | isa::export_targets(isa::kExportNull) |
                      isa::export_targets(isa::kExportPrimitive) |
                      isa::export_targets(isa::kExportParameter, 32),
    .has_export_flags = true,
};

}  // namespace scoria::amd::gfx10_3
