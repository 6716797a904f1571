#pragma once

#include "amd/hw/isa/instruction.h"

namespace scoria::amd::gfx9 {

inline constexpr isa::Traits kIsaTraits = {
    .sgprs = 102,
    .constant_bus_limit = 1,
    .has_flat_scratch_sgprs = true,
    .has_sdwa = true,
    .has_dpp_across_rows = true,
    .global_offset_bits = 13,
    .max_lgkm_count = 15,
    .max_image_address_ranges = 1,
    .export_targets = isa::kCommonExportTargets | isa::export_targets(isa::kExportNull) |
                      isa::export_targets(isa::kExportParameter, 32),
    .has_export_flags = true,
};

}  // namespace scoria::amd::gfx9
