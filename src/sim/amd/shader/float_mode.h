// The float bits of the MODE register, and 16-bit floats.
#pragma once

#include <cstdint>

namespace scoria::sim::amd {

enum class Rounding : uint8_t { nearest_even, up, down, toward_zero };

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
constexpr uint32_t kSign16 = 0x8000;
constexpr uint32_t kExponent16 = 0x7c00;

// Makes a denormal a zero of its sign, unless it is to be kept.
constexpr uint32_t flush32(uint32_t bits, bool keep) {
  const uint32_t denormal_mask = keep ? ~0U : kSign32;
  return (bits & kExponent32) != 0 ? bits : bits & denormal_mask;
}

constexpr uint32_t flush16(uint32_t bits, bool keep) {
  return keep || (bits & kExponent16) != 0 ? bits : bits & kSign16;
}

// Both follow the mode's rule for denormals. Bits above the sixteenth are ignored.
double from_half(uint32_t bits, FloatMode mode);
uint32_t to_half(double value, Rounding rounding, FloatMode mode);

}  // namespace scoria::sim::amd
