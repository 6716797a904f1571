// A draw, from its indices to its attachments. The vendor reads its registers into a DrawState and
// runs the shaders; all between and behind them happens here, by Vulkan's rules.
#pragma once

#include <bit>
#include <optional>
#include <span>
#include <vector>

#include "sim/core/raster/geometry.h"
#include "sim/core/raster/output.h"

namespace scoria::sim {

struct DrawCall {
  Topology topology = Topology::triangles;
  uint32_t count = 0;  // Of indices, or of vertices numbered from 0.
  uint32_t instances = 1;
  uint32_t index_bytes = 0;  // 1, 2 or 4; 0 for a draw without indices.
  uint64_t index_address = 0;
  uint32_t index_limit = ~0U;            // Indices from this one on are not read, and are 0.
  std::optional<uint32_t> restart = {};  // Compared at the indices' width.
};

// Some primitives of one instance, and the vertices that they use.
struct VertexBatch {
  struct Corners {
    std::array<uint32_t, 3> vertices = {};  // Into the batch, as many as the topology needs.
    uint32_t id = 0;
  };

  uint32_t instance = 0;          // From 0; the vendor adds the first instance.
  std::vector<uint32_t> indices;  // As they were read; the vendor adds the vertex offset.
  std::vector<Vertex> vertices;   // To fill in: one for each index.
  // Hardware whose vertex shaders also emit the primitives may change these, and the vertices.
  std::vector<Corners> primitives;
};

// 2 by 2 pixels of one primitive, in the order top left, top right, bottom left, bottom right.
struct Quad {
  const Primitive* primitive = nullptr;
  uint32_t x = 0;  // Both are even.
  uint32_t y = 0;
  uint32_t sample = 0;                     // Which one is shaded, under sample shading.
  std::array<uint32_t, 4> coverage = {};   // SampleMaskIn. A pixel with none is a helper.
  std::array<Fragment, 4> fragments = {};  // To fill in. Those of helpers are ignored.

  Point center(unsigned pixel) const { return at(pixel, {}); }
  Point at(unsigned pixel, SamplePosition position) const {
    return {static_cast<float>(x + pixel % 2) + static_cast<float>(position.x) / 16,
            static_cast<float>(y + (pixel >> 1)) + static_cast<float>(position.y) / 16};
  }
  // The centre if all samples or none are covered, and otherwise the first that is.
  Point centroid(unsigned pixel, const RasterState& state) const {
    const uint32_t mask = coverage[pixel];
    if (mask == 0 || mask == (1U << state.samples) - 1) return center(pixel);
    return at(pixel, state.sample_positions[std::countr_zero(mask)]);
  }
};

struct FragmentShaderState {
  bool enabled = true;  // Otherwise only depth and stencil are written, or colours resolved.
  // Depth and stencil are tested, written and counted before the shader, whatever it then does.
  bool early_tests = false;
  bool writes_depth = false;
  bool writes_stencil = false;
  uint32_t shaded_samples = 1;  // Invocations for each pixel, a power of two.
};

struct DrawState {
  RasterState raster = {};
  FragmentShaderState shader = {};
  DepthStencilState depth_stencil = {};
  ColorState color = {};

  // The most that one call of the shaders is given.
  uint32_t batch_vertices = 64;
  uint32_t batch_primitives = 64;
  uint32_t wave_quads = 16;
  uint32_t wave_primitives = 16;
};

class Shaders {
 public:
  virtual ~Shaders() = default;

  virtual void shade_vertices(VertexBatch& batch) = 0;
  // The quads of one primitive follow each other.
  virtual void shade_fragments(std::span<Quad> quads) = 0;
};

// The samples that the bits of a float keep, under alpha to coverage.
uint32_t coverage_of_alpha(uint32_t alpha, uint32_t samples);

// Returns the number of samples that passed all tests, for occlusion queries.
uint64_t draw(Job& job, const DrawState& state, const DrawCall& call, Shaders& shaders);

}  // namespace scoria::sim
