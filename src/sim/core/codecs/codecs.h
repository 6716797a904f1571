// One texel of a compressed block, after the Khronos Data Format Specification 1.3.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace scoria::sim {

using Rgba8 = std::array<uint8_t, 4>;

// Widens a number of 4 to 8 bits to 8, by repeating its upper bits.
constexpr uint8_t widen_to_byte(unsigned value, unsigned bits) {
  return static_cast<uint8_t>(value << (8 - bits) | value >> (2 * bits - 8));
}

// `texel` is x + 4 * y.

// Only BC1 itself has the mode with three colours and transparent black.
Rgba8 decode_bc1(const std::byte* block, unsigned texel, bool always_four_colors);
uint8_t decode_bc2_alpha(const std::byte* block, unsigned texel);
float decode_bc4(const std::byte* block, unsigned texel, bool is_signed);
// As 16-bit floats.
std::array<uint16_t, 3> decode_bc6h(const std::byte* block, unsigned texel, bool is_signed);
Rgba8 decode_bc7(const std::byte* block, unsigned texel);

Rgba8 decode_etc2(const std::byte* block, unsigned texel, bool punch_through);
uint8_t decode_eac_alpha(const std::byte* block, unsigned texel);
float decode_eac11(const std::byte* block, unsigned texel, bool is_signed);

}  // namespace scoria::sim
