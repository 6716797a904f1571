// The float bits of the MODE register, and 16-bit floats.
#pragma once

#include <cstdint>

#include "sim/core/floats.h"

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

// Bits above the sixteenth are ignored.
[[gnu::always_inline]] inline float from_half(uint32_t bits, FloatMode mode) {
  return half_to_float(flush16(bits, mode.keeps_input_denormals16()));
}

[[gnu::always_inline]] inline uint32_t to_half(double value, Rounding rounding, FloatMode mode) {
  return flush16(float_to_half(value, rounding), mode.keeps_output_denormals16());
}

}  // namespace scoria::sim::amd
