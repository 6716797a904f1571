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

// As float_to_half, but it vectorises. The host's rounding must be set to `rounding`: adding a
// number whose last bit is worth that of the result makes the host do the work.
[[gnu::always_inline]] inline uint32_t round_to_half(double value, Rounding rounding) {
  constexpr uint32_t kSmallest = 1023 - 14;  // Exponents, with a double's bias.
  constexpr uint32_t kLargest = 1023 + 15;
  constexpr uint32_t kNotFinite = 0x7ff;
  constexpr uint32_t kExtraBits = 52 - 10;
  constexpr uint32_t kQuiet = 0x200;
  const auto top = static_cast<uint32_t>(std::bit_cast<uint64_t>(value) >> 52);
  const uint32_t exponent = std::max(top & kNotFinite, kSmallest);
  const uint32_t sign = top & ~kNotFinite;
  const uint64_t addend = uint64_t{sign | (std::min(exponent, kLargest) + kExtraBits)} << 52;
  const auto sum = std::bit_cast<uint64_t>(value + std::bit_cast<double>(addend));
  const auto overflow = [&](Rounding outward) {
    return kExponent16 - (rounding != Rounding::nearest_even && rounding != outward);
  };
  const uint32_t positive_limit = overflow(Rounding::up);
  const uint32_t negative_limit = overflow(Rounding::down);
  uint32_t magnitude = ((exponent - kSmallest) << 10) + static_cast<uint32_t>(sum);
  if (exponent > kLargest) magnitude = sign != 0 ? negative_limit : positive_limit;
  // A quiet NaN has the top bit of its fraction set, and the sum is never a signalling one.
  const auto quiet = static_cast<uint32_t>(sum >> kExtraBits) & kQuiet;
  if (exponent == kNotFinite) magnitude = kExponent16 | quiet;
  return sign << 4 | magnitude;
}

}  // namespace scoria::sim::amd
