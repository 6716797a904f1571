// Floats as their bits.
#pragma once

#include <cstdint>

#include "util/half.h"

namespace scoria::sim {

constexpr uint32_t kSign32 = 0x80000000;
constexpr uint32_t kExponent32 = 0x7f800000;

// Makes a denormal a zero of its sign, unless it is to be kept.
constexpr uint32_t flush32(uint32_t bits, bool keep = false) {
  const uint32_t denormal_mask = keep ? ~0U : kSign32;
  return (bits & kExponent32) != 0 ? bits : bits & denormal_mask;
}

constexpr uint32_t flush16(uint32_t bits, bool keep = false) {
  return keep || (bits & kExponent16) != 0 ? bits : bits & kSign16;
}

}  // namespace scoria::sim
