// The parts of the encodings that lie elsewhere in each generation. layout.h has the rest.
#pragma once

#include <array>

#include "amd/hw/isa/instruction.h"

namespace scoria::amd::isa::layout {

constexpr uint8_t kNowhere = 64;
constexpr unsigned kFormatCount = static_cast<unsigned>(Format::scratch) + 1;

// The bits that tell the formats apart, and the place of the opcode number. No mask, no format.
struct Header {
  uint32_t mask = 0;
  uint32_t bits = 0;
  uint8_t number_first = 0;
  uint8_t number_width = 0;
  uint8_t dwords = 0;
  uint8_t number_top = kNowhere;  // Where one more bit of the number lies.
};

struct CacheFlags {
  uint8_t glc;
  uint8_t slc = kNowhere;
  uint8_t dlc = kNowhere;
};

struct ImagePositions {
  CacheFlags flags;
  uint8_t dimension;  // Or the flag for arrays and cubes.
  uint8_t unnormalized;
  uint8_t sampler;
  uint8_t a16;
  uint8_t d16;
  // How many dwords of address registers follow the first two.
  uint8_t scattered_first;
  uint8_t scattered_width;
};

// Of s_waitcnt. The bits of vmcnt from the fifth lie at vm_top.
struct WaitPositions {
  uint8_t vm;
  uint8_t vm_top;
  uint8_t exp;
  uint8_t lgkm;
};

struct Positions {
  std::array<Header, kFormatCount> headers;
  Header dual;
  uint16_t vop1_in_vop3;  // Added to the number of an opcode when it takes that encoding.
  bool swaps_m0_and_null;
  WaitPositions wait;
  CacheFlags smem_flags;
  CacheFlags mubuf_flags;
  CacheFlags mtbuf_flags;
  CacheFlags flat_flags;
  uint8_t offen;  // idxen follows.
  Code no_scalar_address;
  ImagePositions image;

  constexpr Header& header(Format format) { return headers[static_cast<unsigned>(format)]; }
  constexpr const Header& header(Format format) const {
    return headers[static_cast<unsigned>(format)];
  }
  constexpr unsigned vop3_offset(Format format) const {
    if (format == Format::vop1) return vop1_in_vop3;
    return format == Format::vop2 ? 0x100 : 0;
  }
};

}  // namespace scoria::amd::isa::layout
