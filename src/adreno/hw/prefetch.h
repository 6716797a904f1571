// The samples that the hardware starts before a fragment shader's first instruction.
#pragma once

#include <array>
#include <cstdint>

namespace scoria::adreno {

// From a 2D texture at the implicit level. Its coordinates are two neighbouring varyings, taken at
// the pixel's centre with perspective. (sy) awaits the texel.
struct Prefetch {
  static constexpr unsigned kRegisterLimit = 64;

  uint16_t texture = 0;  // Slots behind the two bindless bases.
  uint16_t sampler = 0;
  uint8_t texture_base = 0;
  uint8_t sampler_base = 0;
  uint8_t location = 0;
  uint8_t first_register = 0;
  uint16_t components = 0;  // None, if this is not in use.
};

using Prefetches = std::array<Prefetch, 4>;

}  // namespace scoria::adreno
