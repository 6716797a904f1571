// The graphics state that the code of a vertex and a fragment shader depends on. It has no padding,
// so it can be hashed as bytes.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

namespace scoria {

constexpr uint32_t kMaxVertexAttributes = 32;
constexpr uint32_t kMaxColorTargets = 8;

// The format of a vertex attribute or a colour target.
struct ElementFormat {
  enum class Number : uint8_t { none, unorm, snorm, uscaled, sscaled, uint, sint, real, srgb };

  Number number = Number::none;  // None where there is no attribute or target.
  // Of red, green, blue and alpha: the size, which is 0 for one that is absent, and the lowest bit.
  std::array<uint8_t, 4> bits = {};
  std::array<uint8_t, 4> shifts = {};

  bool exists() const { return number != Number::none; }
  bool is_integer() const { return number == Number::uint || number == Number::sint; }
};

struct VertexAttribute {
  ElementFormat format;
  uint8_t binding = 0;
  bool per_instance = false;
  uint8_t unused = 0;
  uint32_t offset = 0;
};

struct ColorTarget {
  ElementFormat format;
  uint8_t write_mask = 0xf;  // Red is the lowest bit.
  bool blends = false;
};

struct GraphicsKey {
  std::array<VertexAttribute, kMaxVertexAttributes> attributes;  // By location.
  std::array<ColorTarget, kMaxColorTargets> color_targets;
  uint32_t view_mask = 0;       // 0 without multiview.
  uint8_t samples = 1;          // 1 to 16, at the standard locations.
  bool sample_shading = false;  // The pipeline asks for more than one invocation for each pixel.
  bool alpha_to_coverage = false;
  bool dual_source = false;  // Blending reads the second colour of target 0.
  bool draws_points = false;
  std::array<uint8_t, 3> unused = {};
};

static_assert(std::has_unique_object_representations_v<GraphicsKey>);

}  // namespace scoria
