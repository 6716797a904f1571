#pragma once

#include "amd/gfx10_3/hw/surface.h"

namespace scoria::amd::gfx11 {

// Only volumes have the standard order.
constexpr SurfaceRules kSurfaceRules = [] {
  SurfaceRules rules = gfx10_3::kSurfaceRules;
  rules.compressed_plane = {pm4::SwizzleMode::d_64kb, pm4::SwizzleMode::d_4kb};
  return rules;
}();

}  // namespace scoria::amd::gfx11
