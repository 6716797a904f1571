// Formats and the sampler. The blocks of ETC2 and EAC are the examples of the Khronos Data Format
// Specification. tests/vulkan/images compares much more with lavapipe.
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "sim/core/sampler.h"
#include "support/catch.h"

namespace scoria::sim {
namespace {

using enum Numeric;
using Color = std::array<float, 4>;
using Bytes = std::array<long, 4>;

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

uint32_t stored(Numeric numeric, uint8_t bits, float value) {
  return encode_channel({0, bits, numeric}, std::bit_cast<uint32_t>(value));
}

float loaded(Numeric numeric, uint8_t bits, uint32_t value) {
  return std::bit_cast<float>(decode_channel({0, bits, numeric}, value));
}

uint32_t encoded(const Format& format, const Color& color, uint32_t word = 0,
                 unsigned components = kAllComponents) {
  std::array<uint32_t, 4> words = {word};
  encode(format, std::bit_cast<Texel>(color), reinterpret_cast<std::byte*>(words.data()),
         components);
  return words[0];
}

Color decoded(const Format& format, uint64_t low, uint64_t high = 0, unsigned x = 0,
              unsigned y = 0) {
  const uint64_t block[2] = {low, high};
  return std::bit_cast<Color>(decode(format, reinterpret_cast<const std::byte*>(block), x, y));
}

Bytes as_bytes(const Color& color) {
  return {std::lround(color[0] * 255), std::lround(color[1] * 255), std::lround(color[2] * 255),
          std::lround(color[3] * 255)};
}

TEST_CASE("a channel rounds to nearest even and clamps") {
  CHECK(stored(unorm, 8, 0.5) == 128);
  CHECK(stored(unorm, 1, 0.5) == 0);
  CHECK(stored(unorm, 24, 7) == 0xffffff);
  CHECK(stored(unorm, 8, kNan) == 0);
  CHECK(stored(snorm, 8, -3) == 0x81);
  CHECK(loaded(snorm, 8, 0x80) == -1);
  CHECK(loaded(snorm, 2, 1) == 1);
  CHECK(loaded(sscaled, 10, 0x3fe) == -2);
  CHECK(stored(uscaled, 8, 300) == 255);
  CHECK(stored(srgb, 8, 0.5) == 188);
  CHECK(encode_channel({0, 8, uint}, 256) == 255);
  CHECK(encode_channel({0, 8, sint}, ~200U) == 0x80);
  CHECK(decode_channel({0, 16, sint}, 0xfffe) == ~1U);
}

TEST_CASE("every value of a small channel comes back") {
  const auto [numeric, bits] = GENERATE(table<Numeric, uint8_t>({{unorm, 5},
                                                                 {unorm, 16},
                                                                 {srgb, 8},
                                                                 {sscaled, 8},
                                                                 {floating, 10},
                                                                 {floating, 11},
                                                                 {floating, 16}}));
  uint32_t wrong = 0;
  for (uint32_t value = 0; value < 1U << bits; value++) {
    const float real = loaded(numeric, bits, value);
    wrong += !std::isnan(real) && stored(numeric, bits, real) != value;
  }
  CHECK(wrong == 0);
}

TEST_CASE("floats without a sign") {
  CHECK(stored(floating, 11, 1) == 15 << 6);
  CHECK(stored(floating, 11, -1) == 0);
  CHECK(loaded(floating, 11, stored(floating, 11, 1e9)) == 65024);
  CHECK(loaded(floating, 10, stored(floating, 10, 1e9)) == 64512);
  CHECK(loaded(floating, 10, 1) == 0x1p-19F);
  CHECK(stored(floating, 10, kInfinity) == 31 << 5);
  CHECK(std::isnan(loaded(floating, 11, stored(floating, 11, -kNan))));

  constexpr Format kShared = shared_exponent_format();
  CHECK(encoded(kShared, {1, 0.5, 0}) == (16U << 27 | 128 << 9 | 256));
  CHECK(decoded(kShared, encoded(kShared, {kInfinity, -1, kNan})) == Color{65408, 0, 0, 1});
  // Rounding up needs the next exponent.
  CHECK(decoded(kShared, encoded(kShared, {0.9995F, 0, 0.25})) == Color{1, 0, 0.25, 1});
}

TEST_CASE("components lie where the format says") {
  constexpr Format kArgb = reordered(plain_format(unorm, 5, 5, 5, 1), {2, 1, 0, 3});
  CHECK(encoded(kArgb, {1, 0, 0, 1}) == 0xfc00);
  CHECK(encoded(kArgb, {0, 0, 0, 0}, 0xabcdffff, 0b0010) == 0xabcdfc1f);
  CHECK(decoded(plain_format(unorm, 8), 0xffff) == Color{1, 0, 0, 1});
  CHECK(as_bytes(decoded(reordered(plain_format(srgb, 8, 8, 8, 8), {3, 2, 1, 0}), 0xbcbcbcbc)) ==
        Bytes{128, 128, 128, 188});
}

TEST_CASE("BC1 to BC7") {
  constexpr Format kBc1 = block_format(Codec::bc1, unorm);
  // From red to blue, and the other way round, which has transparent black. The codes are 0 to 3.
  CHECK(as_bytes(decoded(kBc1, 0xe4'001f'f800, 0, 2)) == Bytes{170, 0, 85, 255});
  CHECK(as_bytes(decoded(kBc1, 0xe4'f800'001f, 0, 3)) == Bytes{0, 0, 0, 0});
  CHECK(as_bytes(decoded(block_format(Codec::bc2, unorm), 0x5000, 0xe4'f800'001f, 3)) ==
        Bytes{170, 0, 85, 85});
  CHECK(decoded(block_format(Codec::bc4, unorm), 2 << 16 | 0x00ff)[0] == 6.0F / 7);
  CHECK(decoded(block_format(Codec::bc5, snorm), 6 << 16 | 0x1000, 0x7f80) == Color{-1, -1, 0, 1});
  // Mode 3, whose first end point is the greatest number, and a reserved mode.
  CHECK(decoded(block_format(Codec::bc6h_unsigned, floating), 0x3ff << 5 | 3) ==
        Color{65504, 0, 0, 1});
  CHECK(decoded(block_format(Codec::bc6h_signed, floating), ~uint64_t{0}) == Color{0, 0, 0, 1});
  // Mode 6, from no red to all of it, with the index 8 of 15 at the second texel.
  CHECK(as_bytes(decoded(block_format(Codec::bc7, unorm), 0x7f << 14 | 0x40, 0x81, 1)) ==
        Bytes{135, 1, 1, 1});
}

TEST_CASE("the modes of ETC2") {
  // The top row has the codes 0 to 3.
  const auto top_row = [](uint32_t upper, unsigned x, Codec codec = Codec::etc2_rgb) {
    return as_bytes(decoded(block_format(codec, unorm),
                            __builtin_bswap64(uint64_t{upper} << 32 | 0x1100'1010), 0, x));
  };
  constexpr uint32_t kIndividual = 0x4eb39881;
  CHECK(top_row(kIndividual, 1) == Bytes{128, 247, 213, 255});
  CHECK(top_row(kIndividual, 3) == Bytes{8, 127, 93, 255});
  constexpr uint32_t kDifferential = 0xecd5434a;
  CHECK(top_row(kDifferential, 0) == Bytes{239 + 9, 214 + 9, 66 + 9, 255});
  CHECK(top_row(kDifferential, 3) == Bytes{206 - 29, 189 - 29, 90 - 29, 255});
  CHECK(top_row(kDifferential & ~2U, 0, Codec::etc2_rgb_a1) == Bytes{239, 214, 66, 255});
  CHECK(top_row(kDifferential & ~2U, 2, Codec::etc2_rgb_a1) == Bytes{0, 0, 0, 0});
  constexpr uint32_t kT = 0xf9184cdb;
  CHECK(top_row(kT, 0) == Bytes{221, 17, 136, 255});
  CHECK(top_row(kT, 3) == Bytes{36, 172, 189, 255});
  constexpr uint32_t kH = 0x681c266e;
  CHECK(top_row(kH, 0) == Bytes{253, 49, 168, 255});
  CHECK(top_row(kH, 3) == Bytes{36, 172, 189, 255});
  const uint64_t planar = __builtin_bswap64(0x1901fb66'0b2d1c2d);
  CHECK(as_bytes(decoded(block_format(Codec::etc2_rgb, unorm), planar, 0, 1, 1)) ==
        Bytes{115, 123, 209, 255});
}

TEST_CASE("EAC") {
  // Table 13 and index 3, which modifies by -10.
  const auto block = [](uint64_t base, uint64_t multiplier) {
    return base | (multiplier << 4 | 13) << 8 | 3 << 21;
  };
  CHECK(as_bytes(decoded(block_format(Codec::etc2_rgba, unorm), block(103, 2)))[3] == 83);
  CHECK(decoded(block_format(Codec::eac_rg, unorm), block(103, 2), block(103, 0)) ==
        Color{668.0F / 2047, 818.0F / 2047, 0, 1});
  CHECK(decoded(block_format(Codec::eac_r, snorm), block(60, 2))[0] == 320.0F / 1023);
}

// Each texel holds its own x, y, z and level.
class Places : public Texture {
 public:
  Places(Dimension shape, uint32_t size, uint32_t layers = 1) {
    format = plain_format(floating, 32, 32, 32, 32);
    dimension = shape;
    width = height = size;
    depth = layers;
    last_level = std::bit_width(size) - 1;
  }

  void read(const TexelPlace& place, std::byte* bytes) const override {
    REQUIRE(contains(place));
    const Color color = {static_cast<float>(place.x), static_cast<float>(place.y),
                         static_cast<float>(place.z), static_cast<float>(place.level)};
    std::memcpy(bytes, color.data(), sizeof color);
  }

  Color at(const Sampler& sampler, const Lookup& lookup) const {
    return std::bit_cast<Color>(sample(*this, sampler, lookup));
  }
};

constexpr Sampler kLinear = {
    .magnify = Filter::linear, .minify = Filter::linear, .mip = MipFilter::linear};

TEST_CASE("every wrap mode") {
  const auto [wrap, left, right] =
      GENERATE(table<Wrap, float, float>({{Wrap::repeat, 2, 1},
                                          {Wrap::mirror, 1, 2},
                                          {Wrap::edge, 0, 3},
                                          {Wrap::border, 9, 9},
                                          {Wrap::mirror_edge, 1, 3},
                                          {Wrap::mirror_border, 1, 9}}));
  const Places texture(Dimension::d2, 4);
  const Sampler sampler = {.wrap = {wrap}, .border = std::bit_cast<Texel>(Color{9})};
  CHECK(texture.at(sampler, {{-0.375}})[0] == left);
  CHECK(texture.at(sampler, {{1.375}})[0] == right);
}

TEST_CASE("weights have a fixed number of bits") {
  const Places texture(Dimension::d2, 4);
  Sampler sampler = kLinear;
  sampler.subtexel_bits = 2;
  CHECK(texture.at(sampler, {.coordinates = {1.8F / 4, 0.5}})[0] == 1.25);
  CHECK(texture.at(sampler, {.lod = 0.7F})[3] == 0.75);
  CHECK(texture.at({}, {{0.4999F}})[0] == 1);
  CHECK(texture.at({.snap_nearest = true}, {{0.4999F}})[0] == 2);
}

TEST_CASE("the level follows the longer gradient, or with anisotropy the shorter") {
  Places texture(Dimension::d2, 64);
  const Lookup lookup = {.coordinates = {0.5, 0.5}, .gradients = Gradients{{0.25}, {0, 1.0F / 32}}};
  Sampler sampler = kLinear;
  CHECK(texture.at(sampler, lookup)[3] == 4);
  sampler.max_anisotropy = 4;
  CHECK(texture.at(sampler, lookup) == Color{7.5, 7.5, 0, 2});
  sampler.max_anisotropy = 16;
  sampler.bias = 0.5;
  sampler.max_lod = 1.25;
  CHECK(query_lod(texture, sampler, lookup).unclamped == 1.5);
  CHECK(query_lod(texture, sampler, lookup).accessed == 1.25);
  texture.min_level = 3;
  CHECK(texture.at(sampler, lookup)[3] == 3);
  CHECK_FALSE(texture.contains({.level = 2}));
  CHECK(gather(texture, sampler, lookup, 0) == Texel{});
}

TEST_CASE("a cube's filter crosses its edges") {
  const Places cube(Dimension::cube, 4, 12);
  Lookup lookup = {.coordinates = {1, 0.25, -0.99F}, .layer = 1};
  project_onto_cube(lookup);
  CHECK(std::bit_cast<Color>(gather(cube, {}, lookup, 2)) == Color{6, 11, 11, 6});
  CHECK(std::bit_cast<Color>(gather(cube, {}, lookup, 0)) == Color{3, 0, 0, 3});
  CHECK(std::bit_cast<Color>(gather(cube, {.seamless = false}, lookup, 2)) == Color{6, 6, 6, 6});
  // Where +X, +Y and +Z meet.
  CHECK(cube.at(kLinear, {})[2] == 2);
}

TEST_CASE("no coordinate takes the sampler out of the texture") {
  const Places texture(GENERATE(Dimension::d3, Dimension::cube), 5, 3);
  Sampler sampler = kLinear;
  sampler.max_anisotropy = 16;
  for (const float wild : {kNan, kInfinity, -kInfinity, 3e38F, -1e10F}) {
    texture.at(sampler, {.coordinates = {wild, wild, wild}, .layer = 99, .face = 7, .lod = wild});
    texture.at(sampler, {.coordinates = {wild}, .gradients = Gradients{{wild}, {1, wild}}});
  }
}

}  // namespace
}  // namespace scoria::sim
