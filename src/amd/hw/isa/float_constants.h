// The inline constants that are not integers.
#pragma once

#include <array>
#include <cstdint>

#include "amd/hw/isa/instruction.h"

namespace scoria::amd::isa {

struct FloatConstant {
  const char* text;
  uint16_t f16;
  uint32_t f32;
  uint64_t f64;
};

constexpr Code kFirstFloatConstant = 240;

constexpr std::array<FloatConstant, 9> kFloatConstants = {{
    {"0.5", 0x3800, 0x3f000000, 0x3fe0000000000000},
    {"-0.5", 0xb800, 0xbf000000, 0xbfe0000000000000},
    {"1.0", 0x3c00, 0x3f800000, 0x3ff0000000000000},
    {"-1.0", 0xbc00, 0xbf800000, 0xbff0000000000000},
    {"2.0", 0x4000, 0x40000000, 0x4000000000000000},
    {"-2.0", 0xc000, 0xc0000000, 0xc000000000000000},
    {"4.0", 0x4400, 0x40800000, 0x4010000000000000},
    {"-4.0", 0xc400, 0xc0800000, 0xc010000000000000},
    {"0.15915494309189532", 0x3118, 0x3e22f983, 0x3fc45f306dc9c882},  // 1 / (2 pi)
}};

constexpr bool is_float_constant(Code code) {
  return code >= kFirstFloatConstant && code < kFirstFloatConstant + kFloatConstants.size();
}

}  // namespace scoria::amd::isa
