// BC1 to BC5: two end points, and for each texel a step between them.
#include <algorithm>
#include <cstring>

#include "sim/core/codecs/codecs.h"

namespace scoria::sim {
namespace {

uint64_t little_endian(const std::byte* block) {
  uint64_t bits = 0;
  std::memcpy(&bits, block, sizeof bits);
  return bits;
}

Rgba8 from_565(unsigned color) {
  return {widen_to_byte(color >> 11, 5), widen_to_byte(color >> 5 & 63, 6),
          widen_to_byte(color & 31, 5), 255};
}

}  // namespace

Rgba8 decode_bc1(const std::byte* block, unsigned texel, bool always_four_colors) {
  const uint64_t bits = little_endian(block);
  const unsigned first = bits & 0xffff;
  const unsigned second = bits >> 16 & 0xffff;
  const unsigned code = bits >> (32 + 2 * texel) & 3;
  const unsigned steps = always_four_colors || first > second ? 3 : 2;
  if (code > steps) return {};

  const unsigned step = code == 0 ? 0 : code == 1 ? steps : code - 1;
  const Rgba8 from = from_565(first);
  Rgba8 color = from_565(second);
  for (unsigned i = 0; i < 3; ++i) color[i] = (from[i] * (steps - step) + color[i] * step) / steps;
  return color;
}

uint8_t decode_bc2_alpha(const std::byte* block, unsigned texel) {
  return widen_to_byte(little_endian(block) >> (4 * texel) & 15, 4);
}

float decode_bc4(const std::byte* block, unsigned texel, bool is_signed) {
  const uint64_t bits = little_endian(block);
  const auto end_point = [&](unsigned shift) -> int {
    return is_signed ? static_cast<int8_t>(bits >> shift) : static_cast<uint8_t>(bits >> shift);
  };
  const int code = static_cast<int>(bits >> (16 + 3 * texel) & 7);
  const int steps = end_point(0) > end_point(8) ? 7 : 5;
  if (code > steps) return code == 7 ? 1.0F : is_signed ? -1.0F : 0.0F;

  const int step = code == 0 ? 0 : code == 1 ? steps : code - 1;
  const int sum =
      std::max(end_point(0), -127) * (steps - step) + std::max(end_point(8), -127) * step;
  return static_cast<float>(sum) / static_cast<float>(steps * (is_signed ? 127 : 255));
}

}  // namespace scoria::sim
