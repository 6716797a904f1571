// Floats as their bits.
#pragma once

#include <cstdint>

#include "util/half.h"

namespace scoria::sim {

constexpr uint32_t kSign32 = 0x80000000;
constexpr uint32_t kExponent32 = 0x7f800000;
constexpr uint64_t kSign64 = 0x8000000000000000;
constexpr uint64_t kExponent64 = 0x7ff0000000000000;

// Makes a denormal a zero of its sign, unless it is to be kept.
constexpr uint32_t flush32(uint32_t bits, bool keep = false) {
  const uint32_t denormal_mask = keep ? ~0U : kSign32;
  return (bits & kExponent32) != 0 ? bits : bits & denormal_mask;
}

constexpr uint32_t flush16(uint32_t bits, bool keep = false) {
  const uint32_t denormal_mask = keep ? ~0U : kSign16;
  return (bits & kExponent16) != 0 ? bits : bits & denormal_mask;
}

constexpr uint64_t flush64(uint64_t bits, bool keep) {
  const uint64_t denormal_mask = keep ? ~uint64_t{0} : kSign64;
  return (bits & kExponent64) != 0 ? bits : bits & denormal_mask;
}

}  // namespace scoria::sim
