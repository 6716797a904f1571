#pragma once

#include "amd/gfx9/hw/layouts.h"
#include "amd/lower/rules.h"

namespace scoria::amd::gfx9 {

constexpr LoweringRules kLoweringRules = {
    .image_fields = ImageFieldMasks::of<pm4::gfx9::ImageDescriptor>(),
    // It has no such index, but the term for ordered appends counts waves while those are off.
    .wave_index_shift = 6,
    .wave_index_bits = 6,
    .vertex_id_vgpr = 0,
    .instance_id_vgpr = 1,
};

}  // namespace scoria::amd::gfx9
