#pragma once

#include "amd/gfx10_3/hw/isa_positions.h"

namespace scoria::amd::gfx9 {

inline constexpr isa::layout::Positions kIsaPositions = [] {
  using enum isa::Format;
  isa::layout::Positions at = gfx10_3::kIsaPositions;
  at.header(smem).bits = 0xc0000000;
  at.header(vop3).bits = at.header(vintrp_long).bits = 0xd0000000;
  at.header(vop3p).bits = 0xd3800000;
  at.header(vintrp).bits = 0xd4000000;
  at.header(exp).bits = 0xc4000000;
  at.header(ds).number_first = 17;
  at.header(mubuf).number_width = 7;
  at.header(mtbuf) = {0xfc000000, 0xe8000000, 15, 4, 2};
  at.header(mimg).number_top = isa::layout::kNowhere;
  at.vop1_in_vop3 = 0x140;
  at.smem_flags = {.glc = 16};
  at.mubuf_flags = {.glc = 14, .slc = 17};
  at.mtbuf_flags = {.glc = 14, .slc = 54};
  at.flat_flags = {.glc = 16, .slc = 17};
  at.no_scalar_address = 0x7f;
  at.image.flags = {.glc = 13, .slc = 25};
  at.image.dimension = 14;
  at.image.a16 = 15;
  at.image.scattered_width = 0;
  return at;
}();

}  // namespace scoria::amd::gfx9
