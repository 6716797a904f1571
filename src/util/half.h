// 16-bit floats, for machine code as text and for the simulator. Denormals are kept.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace scoria {

enum class FloatRounding : uint8_t { nearest_even, up, down, toward_zero };

constexpr uint32_t kSign16 = 0x8000;
constexpr uint32_t kExponent16 = 0x7c00;

// Bits above the sixteenth are ignored.
constexpr float half_to_float(uint32_t bits) {
  const uint32_t magnitude = bits & (kSign16 - 1);
  const uint32_t shifted = magnitude << 13;
  // The product corrects the exponent's bias, of a denormal too.
  const float value = magnitude >= kExponent16 ? std::bit_cast<float>(shifted | 0x7f800000)
                                               : std::bit_cast<float>(shifted) * 0x1p112F;
  return (bits & kSign16) != 0 ? -value : value;
}

constexpr uint32_t float_to_half(double value,
                                 FloatRounding rounding = FloatRounding::nearest_even) {
  constexpr int kFractionBits = 10;
  constexpr int kSmallestExponent = -14;
  constexpr int kDoubleBias = 1023;
  constexpr uint32_t kQuietNan = 0x7e00;
  const auto bits = std::bit_cast<uint64_t>(value);
  const uint32_t sign = bits >> 63 != 0 ? kSign16 : 0;
  const int exponent =
      std::max(static_cast<int>(bits >> 52 & 0x7ff) - kDoubleBias, kSmallestExponent);
  if (exponent > kDoubleBias) return sign | (bits << 12 != 0 ? kQuietNan : kExponent16);

  const auto scale =
      std::bit_cast<double>(static_cast<uint64_t>(kDoubleBias + kFractionBits - exponent) << 52);
  const double steps = (sign != 0 ? -value : value) * scale;
  const auto whole = static_cast<uint32_t>(steps);
  const double rest = steps - whole;
  const bool nearest = rounding == FloatRounding::nearest_even;
  const bool outward = rounding == (sign != 0 ? FloatRounding::down : FloatRounding::up);
  const bool increment =
      nearest ? rest > 0.5 || (rest == 0.5 && whole % 2 != 0) : outward && rest > 0;
  // The implicit one, and any carry out of the fraction, add to the exponent field.
  const uint32_t magnitude = ((exponent - kSmallestExponent) << kFractionBits) + whole + increment;
  return sign | std::min(magnitude, nearest || outward ? kExponent16 : kExponent16 - 1);
}

}  // namespace scoria
