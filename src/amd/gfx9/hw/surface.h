#pragma once

#include "amd/hw/surface.h"

namespace scoria::amd::gfx9 {

Surface lay_out_surface(const SurfaceShape& shape);
LevelAlias alias_level(const SurfaceShape& shape, uint32_t level, Extent wanted);

// The texture unit cannot read compressed blocks from a linear surface.
constexpr SurfaceRules kSurfaceRules = {
    .lay_out = lay_out_surface,
    .alias_level = alias_level,
    .plane = {pm4::SwizzleMode::d_64kb_x, pm4::SwizzleMode::d_4kb_x},
    .volume = {pm4::SwizzleMode::d_64kb_x, pm4::SwizzleMode::d_4kb_x},
    .compressed_plane = {pm4::SwizzleMode::s_64kb, pm4::SwizzleMode::s_4kb},
    .compressed_volume = {pm4::SwizzleMode::s_64kb, pm4::SwizzleMode::s_64kb},
    .has_flat_volumes = false,
};

}  // namespace scoria::amd::gfx9
