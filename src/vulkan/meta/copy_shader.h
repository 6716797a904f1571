// The compute shader that moves blocks as their bits: an invocation for each block and sample.
#pragma once

#include <array>
#include <cstdint>

#include "vulkan/meta/texel.h"

namespace scoria::vk::meta {

class SpirvWriter;

// Binding 0 is the destination. Then come the source, unless it is constant, and the destination as
// a sampled image, if the shader merges.
struct CopyShader {
  enum class Shape : uint8_t { constant, buffer, array_1d, array_2d, volume, multisampled };

  struct Place {
    std::array<uint32_t, 3> offset = {};  // A buffer has only the first.
    uint32_t row_pitch = 0;               // Of a buffer, in blocks.
    uint32_t slice_pitch = 0;
    uint32_t shift = 0;  // Where the masked bits lie.
  };

  // Source x is origin + (x + 0.5) * step, rounded down and kept from 0 to `last`. Likewise y.
  struct Scaling {
    std::array<float, 2> origin = {};
    std::array<float, 2> step = {};
    std::array<float, 2> last = {};
  };

  struct Parameters {
    std::array<uint32_t, 2> extent = {};
    Place source;
    Place destination;
    uint32_t mask = 0;
    uint32_t sample_bits = 0;  // The low bits of z that are a multisampled destination's sample.
    RawTexel constant = {};
    Scaling scaling;
  };

  Shape source = Shape::constant;
  Shape destination = Shape::buffer;
  bool masks = false;   // It moves only some bits of a word.
  bool merges = false;  // It keeps the destination's other bits.
  bool scales = false;

  std::array<uint32_t, 2> workgroup_size() const {
    const bool one_row = source == Shape::array_1d || destination == Shape::array_1d;
    return one_row ? std::array{64U, 1U} : std::array{8U, 8U};
  }
  void write(SpirvWriter& w) const;
};

}  // namespace scoria::vk::meta
