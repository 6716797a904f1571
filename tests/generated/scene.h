// What generated shaders run on: their buffers, textures and triangles. frame.glsl has their view
// of it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace scoria::test {

using Words = std::vector<uint32_t>;

constexpr uint32_t kGeneratedWorkgroups = 2;
constexpr uint32_t kPushedWords = 32;

// All that a shader can read or write is one of these arrays of words. The first are the bindings
// of set 0.
enum Area : uint8_t {
  kInput,
  kUniforms,
  kBoundAreas = 9,
  kAddressed = kBoundAreas,
  kOutTexels,
  kStorageImage,
  kColor,
  kTint,
  kVertices,
  kAreaCount
};
using Memory = std::array<Words, kAreaCount>;

// Of set 1. The textures follow.
enum SceneBinding : uint8_t {
  kBanksBinding,
  kStripBinding,
  kOutTexelsBinding,
  kStorageImageBinding
};

constexpr uint32_t kTexelWords = 4;  // Of the texel buffers, and of kColor.
constexpr uint32_t kStorageImageWidth = 32;
constexpr uint32_t kStorageImageHeight = 20;

struct Texture {
  enum class Shape : uint8_t { rows, plane, planes, volume, cubes };
  enum class Texels : uint8_t { unsigned_words, signed_words, whole_floats, depths };

  uint32_t binding;
  uint32_t element;
  Shape shape;
  Texels texels;
  uint32_t size;  // Along each axis.
  uint32_t levels;
  uint32_t layers;

  unsigned axes() const { return shape == Shape::rows ? 1 : shape == Shape::volume ? 3 : 2; }
  unsigned components() const { return texels == Texels::depths ? 1 : 4; }
  // `index` counts the level's texels, as a copy would.
  uint32_t word(uint32_t level, uint32_t index, unsigned component) const;
};

// Sampled with the nearest texel and level, repeating; a comparison is "less".
extern const std::array<Texture, 8> kTextures;

// Each triangle has a cell of the target to itself, with its right angle in the cell's corner.
constexpr uint32_t kTargetSize = 16;
constexpr uint32_t kCellSize = 4;
constexpr uint32_t kTriangles = 16;

struct Triangle {
  uint32_t x;
  uint32_t y;
  // An odd number of quarters. So no edge meets a pixel's centre, and whole numbers at the corners
  // never interpolate to a half.
  float leg;
};
Triangle triangle_at(uint32_t index);

struct Vertex {
  std::array<float, 2> position;
  std::array<uint32_t, 4> wide;
  std::array<uint8_t, 4> narrow;
  std::array<int16_t, 2> shorts;
  std::array<float, 3> reals;
};

struct Inputs {
  Words pushed;
  Memory memory;

  // With the address of kAddressed in its place.
  Words pushed_with(uint64_t address) const;
};

Inputs generate_inputs(uint64_t seed);

}  // namespace scoria::test
