// The shaders of the driver's own draws, each of which covers its viewport with one triangle.
#pragma once

#include <array>
#include <cstdint>

#include "vulkan/meta/texel.h"

namespace scoria::vk::meta {

class SpirvWriter;

struct CoverShader {
  uint8_t unused = 0;  // An empty struct would be all padding.

  static void write(SpirvWriter& w);
};

// Binding 0 is the source image, if it has one.
struct PaintShader {
  enum class Source : uint8_t {
    constant,
    filtered_1d,
    filtered_2d,
    filtered_3d,
    average,      // Of the first `samples` samples.
    same_sample,  // It runs for each sample.
  };
  enum class Number : uint8_t { real, uint, sint };
  enum class Output : uint8_t {
    none,
    color,
    depth,
    stencil_bit,  // It kills the fragment unless the source has the bit in constant[0].
  };

  // A fragment reads at origin + position * step, in z at the origin.
  struct Parameters {
    RawTexel constant = {};
    std::array<float, 3> origin = {};
    std::array<float, 2> step = {1, 1};
  };

  Source source = Source::constant;
  Number number = Number::real;
  Output output = Output::none;
  uint8_t location = 0;
  uint8_t samples = 1;

  void write(SpirvWriter& w) const;
};

}  // namespace scoria::vk::meta
