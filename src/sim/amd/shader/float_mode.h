// The float bits of the MODE register, and 16-bit floats.
#pragma once

#include <cstdint>

#include "util/half.h"

namespace scoria::sim::amd {

using Rounding = FloatRounding;  // Numbered as in the register.

// What it says of 16-bit floats holds for 64-bit ones too.
struct FloatMode {
  uint32_t bits = 0;

  static constexpr uint32_t kDx10Clamp = 1U << 8;
  static constexpr uint32_t kModelledBits = kDx10Clamp | 0xff;

  Rounding rounding32() const { return static_cast<Rounding>(bits & 3); }
  Rounding rounding16() const { return static_cast<Rounding>(bits >> 2 & 3); }
  bool keeps_input_denormals32() const { return bits >> 4 & 1; }
  bool keeps_output_denormals32() const { return bits >> 5 & 1; }
  bool keeps_input_denormals16() const { return bits >> 6 & 1; }
  bool keeps_output_denormals16() const { return bits >> 7 & 1; }
  bool clamps_nan_to_zero() const { return bits & kDx10Clamp; }
};

constexpr uint32_t kSign32 = 0x80000000;
constexpr uint32_t kExponent32 = 0x7f800000;
constexpr uint64_t kSign64 = 0x8000000000000000;
constexpr uint64_t kExponent64 = 0x7ff0000000000000;

// Makes a denormal a zero of its sign, unless it is to be kept.
constexpr uint32_t flush32(uint32_t bits, bool keep) {
  const uint32_t denormal_mask = keep ? ~0U : kSign32;
  return (bits & kExponent32) != 0 ? bits : bits & denormal_mask;
}

constexpr uint32_t flush16(uint32_t bits, bool keep) {
  const uint32_t denormal_mask = keep ? ~0U : kSign16;
  return (bits & kExponent16) != 0 ? bits : bits & denormal_mask;
}

constexpr uint64_t flush64(uint64_t bits, bool keep) {
  const uint64_t denormal_mask = keep ? ~uint64_t{0} : kSign64;
  return (bits & kExponent64) != 0 ? bits : bits & denormal_mask;
}

// Bits above the sixteenth are ignored.
[[gnu::always_inline]] inline float from_half(uint32_t bits, FloatMode mode) {
  return half_to_float(flush16(bits, mode.keeps_input_denormals16()));
}

[[gnu::always_inline]] inline uint32_t to_half(double value, Rounding rounding, FloatMode mode) {
  return flush16(float_to_half(value, rounding), mode.keeps_output_denormals16());
}

}  // namespace scoria::sim::amd
