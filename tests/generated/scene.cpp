#include "generated/scene.h"

#include <bit>
#include <cstring>

#include "generated/random.h"
#include "util/bits.h"

namespace scoria::test {
namespace {

using Shape = Texture::Shape;
using Texels = Texture::Texels;

constexpr uint32_t kIds = 320;  // Above the `id` of any invocation.
constexpr uint32_t kInputWords = 2304;
constexpr uint32_t kPixels = kTargetSize * kTargetSize;
// Those of the areas that start with random words.
constexpr uint32_t kAreaWords[] = {kInputWords,
                                   kInputWords,
                                   8 * kIds,
                                   2 * kIds,
                                   kIds,
                                   kIds,
                                   12,
                                   2 * kIds,
                                   4 * kIds,  // Set 0.
                                   1104,
                                   kTexelWords* kIds,
                                   kStorageImageWidth* kStorageImageHeight};

Words vertices(Random& random) {
  std::array<Vertex, size_t{3} * kTriangles> all;
  for (uint32_t index = 0; index < all.size(); ++index) {
    const Triangle triangle = triangle_at(index / 3);
    const auto coordinate = [&](uint32_t corner, uint32_t longer) {
      const float pixels = static_cast<float>(corner) + (index % 3 == longer ? triangle.leg : 0);
      return pixels * 2 / kTargetSize - 1;
    };
    Vertex& vertex = all[index];
    vertex.position = {coordinate(triangle.x, 1), coordinate(triangle.y, 2)};
    for (uint32_t& word : vertex.wide) word = low_word(random.integer(32));
    for (uint8_t& byte : vertex.narrow) byte = static_cast<uint8_t>(random.next());
    for (int16_t& half : vertex.shorts) half = static_cast<int16_t>(random.next());
    for (float& real : vertex.reals) real = static_cast<float>(random.below(2000)) - 1000;
  }
  Words words(sizeof(all) / sizeof(uint32_t));
  std::memcpy(words.data(), all.data(), sizeof(all));
  return words;
}

}  // namespace

const std::array<Texture, 8> kTextures = {{{4, 0, Shape::plane, Texels::unsigned_words, 8, 4, 1},
                                           {5, 0, Shape::planes, Texels::whole_floats, 4, 1, 3},
                                           {6, 0, Shape::volume, Texels::signed_words, 4, 3, 1},
                                           {7, 0, Shape::rows, Texels::unsigned_words, 8, 1, 3},
                                           {8, 0, Shape::cubes, Texels::unsigned_words, 2, 1, 12},
                                           {9, 0, Shape::plane, Texels::depths, 4, 1, 1},
                                           {10, 0, Shape::plane, Texels::unsigned_words, 8, 1, 1},
                                           {10, 1, Shape::plane, Texels::unsigned_words, 8, 1, 1}}};

uint32_t Texture::word(uint32_t level, uint32_t index, unsigned component) const {
  const uint32_t bits =
      low_word(Random(binding << 24 | element << 20 | level << 16 | index << 2 | component).next());
  if (texels == Texels::whole_floats)
    return std::bit_cast<uint32_t>(static_cast<float>(bits % 999) - 99);
  if (texels == Texels::depths) return std::bit_cast<uint32_t>(static_cast<float>(bits % 17) / 16);
  return bits;
}

Triangle triangle_at(uint32_t index) {
  // No triangle leaves the target, so none is clipped.
  constexpr uint8_t kWholePixels[kTriangles] = {4, 3, 4, 1, 2, 4, 4, 3, 4, 1, 4, 2, 3, 2, 3, 3};
  constexpr uint32_t kColumns = kTargetSize / kCellSize;
  return {index % kColumns * kCellSize, index / kColumns * kCellSize,
          static_cast<float>(kWholePixels[index]) + 0.25F};
}

Words Inputs::pushed_with(uint64_t address) const {
  constexpr size_t kAddressWord = 4;
  Words words = pushed;
  std::memcpy(&words[kAddressWord], &address, sizeof(address));
  return words;
}

Inputs generate_inputs(uint64_t seed) {
  Random random(~seed);
  Inputs inputs = {Words(kPushedWords)};
  for (uint32_t& word : inputs.pushed) word = low_word(random.integer(32));
  for (size_t area = 0; area < std::size(kAreaWords); ++area) {
    inputs.memory[area].resize(kAreaWords[area]);
    for (uint32_t& word : inputs.memory[area]) {
      word = low_word(area <= kUniforms ? random.integer(32) : random.next());
    }
  }
  inputs.memory[kColor].resize(size_t{kPixels} * kTexelWords);
  inputs.memory[kTint].resize(size_t{kPixels} * kTexelWords / 2);
  inputs.memory[kVertices] = vertices(random);
  return inputs;
}

}  // namespace scoria::test
