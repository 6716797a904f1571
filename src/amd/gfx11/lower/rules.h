#pragma once

#include "amd/gfx11/hw/layouts.h"
#include "amd/lower/rules.h"

namespace scoria::amd::gfx11 {

constexpr LoweringRules kLoweringRules = {
    .image_fields = ImageFieldMasks::of<pm4::gfx11::ImageDescriptor>(),
    .has_1d_images = true,
    .has_dot_products = true,
    .wave_index_shift = 20,
    .wave_index_bits = 5,
    // After the five of the primitive.
    .vertex_id_vgpr = 5,
    .instance_id_vgpr = 8,
    .needs_aligned_fetches = true,
    .pairs_dual_sources = true,
    .covers_by_depth_alpha = true,
};

}  // namespace scoria::amd::gfx11
