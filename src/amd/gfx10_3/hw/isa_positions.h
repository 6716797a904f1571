#pragma once

#include "amd/hw/isa/positions.h"

namespace scoria::amd::gfx10_3 {

inline constexpr isa::layout::Positions kIsaPositions = [] {
  using enum isa::Format;
  isa::layout::Positions at = {
      .vop1_in_vop3 = 0x180,
      .wait = {.vm = 0, .vm_top = 14, .exp = 4, .lgkm = 8},
      .smem_flags = {.glc = 16, .dlc = 14},
      .mubuf_flags = {.glc = 14, .slc = 54, .dlc = 15},
      .mtbuf_flags = {.glc = 14, .slc = 54, .dlc = 15},
      .flat_flags = {.glc = 16, .slc = 17, .dlc = 12},
      .offen = 12,
      .no_scalar_address = isa::kNull,
      .image = {.flags = {.glc = 13, .slc = 25, .dlc = 7},
                .dimension = 3,
                .unnormalized = 12,
                .sampler = 53,
                .a16 = 62,
                .d16 = 63,
                .scattered_first = 1,
                .scattered_width = 2},
  };
  at.header(sop1) = {0xff800000, 0xbe800000, 8, 8, 1};
  at.header(sop2) = {0xc0000000, 0x80000000, 23, 7, 1};
  at.header(sopc) = {0xff800000, 0xbf000000, 16, 7, 1};
  at.header(sopk) = {0xf0000000, 0xb0000000, 23, 5, 1};
  at.header(sopp) = {0xff800000, 0xbf800000, 16, 7, 1};
  at.header(smem) = {0xfc000000, 0xf4000000, 18, 8, 2};
  at.header(vop1) = {0xfe000000, 0x7e000000, 9, 8, 1};
  at.header(vop2) = {0x80000000, 0x00000000, 25, 6, 1};
  at.header(vopc) = {0xfe000000, 0x7c000000, 17, 8, 1};
  at.header(vop3) = {0xfc000000, 0xd4000000, 16, 10, 2};
  at.header(vop3p) = {0xff800000, 0xcc000000, 16, 7, 2};
  at.header(vintrp) = {0xfc000000, 0xc8000000, 16, 2, 1};
  at.header(vintrp_long) = {0xfc000000, 0xd4000000, 16, 10, 2};
  at.header(exp) = {0xfc000000, 0xf8000000, 0, 0, 2};
  at.header(ds) = {0xfc000000, 0xd8000000, 18, 8, 2};
  at.header(mubuf) = {0xfc000000, 0xe0000000, 18, 8, 2};
  at.header(mtbuf) = {0xfc000000, 0xe8000000, 16, 3, 2, 53};
  at.header(mimg) = {0xfc000000, 0xf0000000, 18, 7, 2, 0};
  at.header(flat) = {0xfc00c000, 0xdc000000, 18, 7, 2};
  at.header(global) = {0xfc00c000, 0xdc008000, 18, 7, 2};
  at.header(scratch) = {0xfc00c000, 0xdc004000, 18, 7, 2};
  return at;
}();

}  // namespace scoria::amd::gfx10_3
