// Vertices and primitives, and the state that takes them to the screen.
#pragma once

#include <array>
#include <cstdint>

namespace scoria::sim {

constexpr unsigned kMaxVaryings = 128;  // In 32-bit components.
constexpr unsigned kMaxDistances = 8;
constexpr unsigned kMaxViewports = 16;
constexpr unsigned kMaxSamples = 16;
constexpr unsigned kSubpixelBits = 8;

// What a vertex shader gave.
struct Vertex {
  std::array<float, 4> position = {};
  std::array<float, kMaxDistances> distances = {};  // Clip and cull distances alike.
  float point_size = 1;
  // These two are taken from the provoking vertex.
  uint32_t layer = 0;
  uint32_t viewport = 0;
  // Only the vendor reads them, in an order of its own.
  std::array<uint32_t, kMaxVaryings> varyings = {};
};

enum class Topology : uint8_t {
  points,
  lines,
  line_strip,
  triangles,
  triangle_strip,
  triangle_fan,
  // Rectangles along the axes, which are never clipped or culled: from three of their corners, and
  // from the two ends of a diagonal.
  rectangles,
  diagonals,
};

// In pixels. The right and bottom edges lie outside.
struct Rectangle {
  int32_t left = 0;
  int32_t top = 0;
  int32_t right = 0;
  int32_t bottom = 0;
};

Rectangle intersect(const Rectangle& a, const Rectangle& b);

struct Viewport {
  std::array<float, 3> scale = {1, 1, 1};
  std::array<float, 3> offset = {};
  // As on the hardware, nothing is clipped to the viewport's sides, so this must include them.
  Rectangle scissor = {};
  float min_depth = 0;
  float max_depth = 1;
};

// The constant is in steps of the depth surface's format.
struct DepthBias {
  float constant = 0;
  float slope = 0;
  float clamp = 0;
};

enum class PolygonMode : uint8_t { fill, line, point };

// A parallelogram has its width along the minor axis, as Vulkan's lines that are not strict.
enum class LineShape : uint8_t { rectangle, parallelogram };

// In sixteenths of a pixel, from its top left corner.
struct SamplePosition {
  uint8_t x = 8;
  uint8_t y = 8;
};
using SamplePositions = std::array<SamplePosition, kMaxSamples>;

SamplePositions standard_sample_positions(unsigned samples);

struct RasterState {
  bool discard = false;  // Only vertex shaders run.
  bool provoking_last = false;

  bool divide =
      true;  // Otherwise x, y and z go to the viewport as they are, and nothing is clipped.
  bool clip_near = true;
  bool clip_far = true;
  bool negative_near = false;  // The near plane is z = -w, not z = 0.
  uint8_t clip_distances = 0;  // A bit for each of Vertex::distances.
  uint8_t cull_distances = 0;
  std::array<Viewport, kMaxViewports> viewports = {};
  uint32_t first_layer = 0;  // Added to the vertices' layer.

  bool front_clockwise = false;  // As in Vulkan: on the screen, where y grows downwards.
  bool cull_front = false;
  bool cull_back = false;
  PolygonMode polygon_mode = PolygonMode::fill;
  DepthBias front_bias = {};  // For polygons in any mode; not for points, lines and rectangles.
  DepthBias back_bias = {};
  float line_width = 1;
  LineShape line_shape = LineShape::rectangle;
  float min_point_size = 0;
  float max_point_size = 8192;

  uint32_t samples = 1;
  SamplePositions sample_positions = {};
  uint32_t sample_mask = ~0U;
};

// A value that is linear on the screen.
struct Plane {
  double origin = 0;
  double per_x = 0;
  double per_y = 0;
};

// A place on the screen, in pixels. The centre of the first one is (0.5, 0.5).
struct Point {
  float x = 0;
  float y = 0;
};

// The weights of the second and third vertex: an attribute is a0 + i * (a1 - a0) + j * (a2 - a0).
// Along a line `j` is 0. On a point they are its coordinates, and on a diagonal's rectangle they
// run from 0 to 1 along x and y, from its first vertex on.
struct Barycentrics {
  float i = 0;
  float j = 0;
};

// What is left of a primitive, or of a part of it, after clipping and setup. Its vertices are
// always those that the shader gave. Lines and points repeat their first one, and diagonals their
// second.
struct Primitive {
  std::array<const Vertex*, 3> vertices = {};
  uint32_t provoking = 0;  // An index into `vertices`.
  uint32_t id = 0;         // Counted within its instance.
  uint32_t layer = 0;
  uint32_t viewport = 0;
  bool front = true;
  bool is_point = false;

  Point anchor = {};  // Where the planes have their origin.
  Plane z = {};       // With the bias.
  Plane inverse_w = {};
  Plane i_over_w = {};
  Plane j_over_w = {};
  Plane linear_i = {};
  Plane linear_j = {};

  double value(const Plane& plane, Point at) const {
    return plane.origin + plane.per_x * (double{at.x} - anchor.x) +
           plane.per_y * (double{at.y} - anchor.y);
  }
  Barycentrics perspective(Point at) const {
    const double w = 1 / value(inverse_w, at);
    return {static_cast<float>(value(i_over_w, at) * w),
            static_cast<float>(value(j_over_w, at) * w)};
  }
  Barycentrics linear(Point at) const {
    return {static_cast<float>(value(linear_i, at)), static_cast<float>(value(linear_j, at))};
  }
  // The z and w of FragCoord.
  float depth(Point at) const { return static_cast<float>(value(z, at)); }
  float reciprocal_w(Point at) const { return static_cast<float>(value(inverse_w, at)); }
};

}  // namespace scoria::sim
