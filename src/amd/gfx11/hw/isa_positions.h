#pragma once

#include "amd/gfx10_3/hw/isa_positions.h"

namespace scoria::amd::gfx11 {

inline constexpr isa::layout::Positions kIsaPositions = [] {
  using enum isa::Format;
  isa::layout::Positions at = gfx10_3::kIsaPositions;
  at.header(vintrp) = at.header(vintrp_long) = {};
  at.header(vinterp) = {0xff800000, 0xcd000000, 16, 7, 2};
  at.header(ldsdir) = {0xffc00000, 0xce000000, 20, 2, 1};
  at.header(mtbuf) = {0xfc000000, 0xe8000000, 15, 4, 2};
  at.header(mimg) = {0xfc000000, 0xf0000000, 18, 8, 2};
  at.header(flat) = {0xfc030000, 0xdc000000, 18, 7, 2};
  at.header(global) = {0xfc030000, 0xdc020000, 18, 7, 2};
  at.header(scratch) = {0xfc030000, 0xdc010000, 18, 7, 2};
  at.dual = {.mask = 0xfc000000, .bits = 0xc8000000, .dwords = 2};
  at.swaps_m0_and_null = true;
  at.wait = {.vm = 10, .vm_top = 14, .exp = 0, .lgkm = 4};
  at.smem_flags = {.glc = 14, .dlc = 13};
  at.mubuf_flags = at.mtbuf_flags = {.glc = 14, .slc = 12, .dlc = 13};
  at.flat_flags = {.glc = 14, .slc = 15, .dlc = 13};
  at.offen = 54;
  at.image = {.flags = at.mubuf_flags,
              .dimension = 2,
              .unnormalized = 7,
              .sampler = 58,
              .a16 = 16,
              .d16 = 17,
              .scattered_first = 0,
              .scattered_width = 1};
  return at;
}();

}  // namespace scoria::amd::gfx11
