// The texture unit, after the chapter "Image Operations" of the Vulkan specification. A vendor
// reads its descriptors into a Texture and a Sampler, once for a wave, and says where texels lie.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "sim/core/compare.h"
#include "sim/core/format.h"

namespace scoria::sim {

enum class Dimension : uint8_t { d1, d2, d3, cube };

// `z` is the slice of a 3D texture, and otherwise the layer; a cube takes six.
struct TexelPlace {
  uint32_t level = 0;
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t z = 0;
  uint32_t sample = 0;
};

class Texture {
 public:
  virtual ~Texture() = default;

  // Copies `format.bytes` bytes. The place is inside the texture, and its `x` and `y` count blocks.
  virtual void read(const TexelPlace& place, std::byte* bytes) const = 0;

  // `depth` is the number of layers where there are no slices.
  std::array<uint32_t, 3> extent(uint32_t level) const {
    const auto reduce = [level](uint32_t size) { return std::max(size >> level, 1U); };
    return {reduce(width), reduce(height), dimension == Dimension::d3 ? reduce(depth) : depth};
  }

  // Fetches and gathers cannot move to a later level, and give zero instead.
  bool hides(uint32_t level) const { return static_cast<float>(level + 1) <= min_level; }

  bool contains(const TexelPlace& place) const {
    if (place.level < first_level || place.level > last_level || hides(place.level)) return false;
    const std::array<uint32_t, 3> size = extent(place.level);
    return place.x < size[0] && place.y < size[1] && place.z < size[2] && place.sample < samples;
  }

  // The texel at a place that it contains, before the swizzle.
  Texel load(const TexelPlace& place) const;

  Format format;
  Swizzle swizzle = kIdentity;  // Applied last, so to border colours and comparisons too.
  Dimension dimension = Dimension::d2;
  // In texels, of level 0 even if the view begins at a later one.
  uint32_t width = 1;
  uint32_t height = 1;
  uint32_t depth = 1;
  uint32_t samples = 1;
  uint32_t first_level = 0;
  uint32_t last_level = 0;
  float min_level = 0;  // A further bound on sampling, counted from level 0.
};

enum class Wrap : uint8_t { repeat, mirror, edge, border, mirror_edge, mirror_border };
enum class Filter : uint8_t { nearest, linear };
enum class MipFilter : uint8_t { none, nearest, linear };
enum class Reduction : uint8_t { average, min, max };

struct Sampler {
  std::array<Wrap, 3> wrap = {};
  Filter magnify = Filter::nearest;
  Filter minify = Filter::nearest;
  MipFilter mip = MipFilter::nearest;
  Reduction reduction = Reduction::average;
  Compare compare = Compare::never;  // For lookups that have a reference.
  bool unnormalized = false;
  bool seamless = true;  // Filters across the edges of a cube's faces, whatever `wrap` says.
  uint8_t max_anisotropy = 1;
  uint8_t subtexel_bits = 8;  // Of the weights between texels, and between levels.
  bool snap_nearest = false;  // The nearest filter, too, first rounds to `subtexel_bits`.
  float bias = 0;
  float min_lod = 0;
  float max_lod = 16;
  Texel border = {};  // Stands for a decoded texel. Components that the format lacks are ignored.
};

using Vector3 = std::array<float, 3>;

// How the coordinates change from one pixel to the next.
struct Gradients {
  Vector3 x = {};
  Vector3 y = {};
};

// What one lane asks for.
struct Lookup {
  Vector3 coordinates = {};  // On a cube, from 0 to 1 across `face`.
  int32_t layer = 0;         // It is clamped here. In an array of cubes it counts cubes.
  uint8_t face = 0;          // +X, -X, +Y, -Y, +Z, -Z.
  std::array<int32_t, 3> offset = {};
  std::optional<Gradients> gradients = {};
  float lod = 0;  // The level of detail; with gradients, a bias to theirs.
  float min_lod = -1e9F;
  // It is clamped to 0..1 for a unorm format, and compared with the first component.
  std::optional<float> reference = {};
};

// For hardware that takes a direction: turns the coordinates and gradients into those on a face.
void project_onto_cube(Lookup& lookup);

// Integer formats are never blended: they give the nearest texel of the nearest level.
Texel sample(const Texture& texture, const Sampler& sampler, const Lookup& lookup);

// One component, after the swizzle, of the texels (0,1), (1,1), (1,0) and (0,0) of the bilinear
// footprint in the first level; with a reference, their four comparisons.
Texel gather(const Texture& texture, const Sampler& sampler, const Lookup& lookup,
             unsigned component);

// Both count from the first level, and include the biases.
struct LevelOfDetail {
  float accessed = 0;
  float unclamped = 0;
};
LevelOfDetail query_lod(const Texture& texture, const Sampler& sampler, const Lookup& lookup);

}  // namespace scoria::sim
