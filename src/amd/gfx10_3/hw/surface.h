#pragma once

#include "amd/hw/surface.h"

namespace scoria::amd::gfx10_3 {

// The small tiles of a volume would be thick.
constexpr SurfaceRules kSurfaceRules = {
    .lay_out = lay_out_in_sequence,
    .alias_level = alias_in_sequence,
    .plane = {pm4::SwizzleMode::r_64kb_x, pm4::SwizzleMode::d_4kb_x},
    .volume = {pm4::SwizzleMode::r_64kb_x, pm4::SwizzleMode::linear},
    .compressed_plane = {pm4::SwizzleMode::s_64kb, pm4::SwizzleMode::s_4kb},
    .compressed_volume = {pm4::SwizzleMode::linear, pm4::SwizzleMode::linear},
    .has_flat_volumes = true,
};

}  // namespace scoria::amd::gfx10_3
