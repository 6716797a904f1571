#pragma once

#include "amd/hw/pm4/pm4.h"
#include "amd/lower/rules.h"

namespace scoria::amd::gfx10_3 {

constexpr LoweringRules kLoweringRules = {
    .image_fields = ImageFieldMasks::of<pm4::ImageDescriptor>(),
    .has_1d_images = true,
    .has_dot_products = true,
    .wave_index_shift = 20,
    .wave_index_bits = 5,
    .vertex_id_vgpr = 0,
    .instance_id_vgpr = 3,
    .needs_aligned_fetches = true,
};

}  // namespace scoria::amd::gfx10_3
