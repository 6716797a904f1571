// Texel formats, whatever a vendor calls them, and the conversions between memory and registers.
//
//     constexpr Format kRgb565 = plain_format(Numeric::unorm, 5, 6, 5);
//     constexpr Format kBgra8 = reordered(plain_format(Numeric::srgb, 8, 8, 8, 8), {2, 1, 0, 3});
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace scoria::sim {

// Four components as a shader sees them: integers, or the bits of floats.
using Texel = std::array<uint32_t, 4>;

constexpr uint32_t kFloatOne = 0x3f800000;
constexpr unsigned kMaxBlockBytes = 16;
constexpr unsigned kAllComponents = 0xf;

enum class Numeric : uint8_t {
  unorm,
  snorm,
  uscaled,
  sscaled,
  uint,
  sint,
  floating,  // Of 32 or 16 bits, or of 11 or 10 without a sign.
  srgb,      // Of 8 bits.
};

// Where one component lies, counted from the lowest bit of the texel's first byte. It does not
// cross a multiple of 32 bits.
struct Channel {
  uint8_t offset = 0;
  uint8_t bits = 0;  // Zero if the format lacks the component.
  Numeric numeric = Numeric::unorm;

  bool operator==(const Channel&) const = default;
};

enum class Codec : uint8_t {
  plain,
  shared_exponent,  // 9-9-9-5.
  // The rest have blocks of 4 by 4 texels.
  bc1,  // With one bit of alpha.
  bc2,
  bc3,
  bc4,
  bc5,
  bc6h_unsigned,
  bc6h_signed,
  bc7,
  etc2_rgb,  // It decodes ETC1 too.
  etc2_rgb_a1,
  etc2_rgba,
  eac_r,
  eac_rg,
};

struct Format {
  std::array<Channel, 4> channels = {};  // By component. A block codec ignores their offsets.
  uint8_t bytes = 0;                     // Of a texel or block. Zero stands for no format.
  Codec codec = Codec::plain;

  bool operator==(const Format&) const = default;

  constexpr bool valid() const { return bytes != 0; }
  constexpr bool compressed() const { return codec >= Codec::bc1; }
  // Of a block's width and height in texels.
  constexpr unsigned block_log2() const { return compressed() ? 2 : 0; }
  constexpr Numeric numeric() const { return channels[0].numeric; }
  constexpr bool integer() const {
    return numeric() == Numeric::uint || numeric() == Numeric::sint;
  }
  constexpr uint32_t one() const { return integer() ? 1 : kFloatOne; }
  // A bit for each component that it has.
  constexpr unsigned components() const {
    unsigned mask = 0;
    for (unsigned i = 0; i < 4; ++i) mask |= channels[i].bits != 0 ? 1U << i : 0;
    return mask;
  }
};

// Channels of the given sizes, from the lowest bit up. The fourth of an sRGB format is linear. For
// depth with stencil, or for padding, change a channel afterwards.
constexpr Format plain_format(Numeric numeric, uint8_t x, uint8_t y = 0, uint8_t z = 0,
                              uint8_t w = 0) {
  const Numeric fourth = numeric == Numeric::srgb ? Numeric::unorm : numeric;
  return {.channels = {{{0, x, numeric},
                        {x, y, numeric},
                        {static_cast<uint8_t>(x + y), z, numeric},
                        {static_cast<uint8_t>(x + y + z), w, fourth}}},
          .bytes = static_cast<uint8_t>((x + y + z + w) / 8)};
}

constexpr Format shared_exponent_format() {
  Format format = plain_format(Numeric::floating, 9, 9, 9);
  format.bytes = 4;
  format.codec = Codec::shared_exponent;
  return format;
}

// `numeric` is unorm or srgb; unorm or snorm for BC4, BC5 and EAC; floating for BC6H.
constexpr Format block_format(Codec codec, Numeric numeric) {
  using enum Codec;
  const bool red = codec == bc4 || codec == eac_r;
  const bool red_green = codec == bc5 || codec == eac_rg;
  const bool opaque = codec == bc6h_unsigned || codec == bc6h_signed || codec == etc2_rgb;
  Format format = plain_format(numeric, 8, red ? 0 : 8, red || red_green ? 0 : 8,
                               red || red_green || opaque ? 0 : 8);
  format.bytes = red || codec == bc1 || codec == etc2_rgb || codec == etc2_rgb_a1 ? 8 : 16;
  format.codec = codec;
  return format;
}

// The plain format whose component `i` is channel `order[i]` of `format`. Of an sRGB format it is
// again the fourth component that is linear.
constexpr Format reordered(const Format& format, const std::array<uint8_t, 4>& order) {
  Format result = format;
  for (unsigned i = 0; i < 4; ++i) {
    result.channels[i] = format.channels[order[i]];
    if (format.numeric() == Numeric::srgb) result.channels[i].numeric = format.channels[i].numeric;
  }
  return result;
}

enum class Select : uint8_t { x, y, z, w, zero, one };
using Swizzle = std::array<Select, 4>;
constexpr Swizzle kIdentity = {Select::x, Select::y, Select::z, Select::w};

constexpr Texel swizzled(const Texel& texel, const Swizzle& swizzle, uint32_t one) {
  const std::array<uint32_t, 6> choices = {texel[0], texel[1], texel[2], texel[3], 0, one};
  Texel result = {};
  for (unsigned i = 0; i < 4; ++i) result[i] = choices[static_cast<unsigned>(swizzle[i])];
  return result;
}

// One component, between its bits in memory and in a register. Encoding rounds to nearest even,
// clamps to the channel's range, integers too, and makes NaN zero where the channel has none.
uint32_t decode_channel(Channel channel, uint32_t stored);
uint32_t encode_channel(Channel channel, uint32_t value);

// Reads `format.bytes` bytes. Missing components are 0, 0, 0 and 1. In a compressed block, `x` and
// `y` choose the texel.
Texel decode(const Format& format, const std::byte* bytes, unsigned x = 0, unsigned y = 0);

// Changes the bits of the chosen components and no others. The format must not be compressed. A
// shared exponent is written with all three components.
void encode(const Format& format, const Texel& texel, std::byte* bytes,
            unsigned components = kAllComponents);

// All components of a plain format of 4 bytes.
uint32_t encode_word(const Format& format, const Texel& texel);

// The transfer function of sRGB, on values from 0 to 1.
float srgb_to_linear(float value);
float linear_to_srgb(float value);

}  // namespace scoria::sim
