#include "sim/core/format.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "sim/core/codecs/codecs.h"
#include "util/bits.h"
#include "util/half.h"

namespace scoria::sim {
namespace {

constexpr unsigned kHalfExponentBits = 5;
constexpr int kSharedFractionBits = 9;
constexpr int kSharedBias = 15;

uint32_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }

// Below 2^51, in the default rounding mode.
int64_t round_to_even(double value) {
  constexpr double kShift = 0x1.8p52;
  return static_cast<int64_t>(value + kShift - kShift);
}

double clamp_or_zero(double value, double low, double high) {
  return std::isnan(value) ? 0 : std::clamp(value, low, high);
}

// Without a branch, since the colours of a picture follow no pattern.
uint32_t encode_unorm(float value, uint32_t largest) {
  constexpr int32_t kInfinity = 0x7f800000;
  const auto bits = std::bit_cast<int32_t>(value);
  const int32_t clamped = bits > kInfinity ? 0 : std::clamp<int32_t>(bits, 0, kFloatOne);
  return round_to_even(double{std::bit_cast<float>(clamped)} * largest);
}

uint32_t decode_srgb(uint32_t stored) {
  static const std::array<float, 256> kLinear = [] {
    std::array<float, 256> table = {};
    for (unsigned i = 0; i < table.size(); ++i)
      table[i] = srgb_to_linear(static_cast<float>(i) / 255);
    return table;
  }();
  return bits_of(kLinear[stored]);
}

// A half without its sign and its last bits. What is finite stays so.
uint32_t encode_unsigned_float(float value, unsigned bits) {
  const int fraction_bits = static_cast<int>(bits - kHalfExponentBits);
  const uint32_t infinity = low_mask(kHalfExponentBits) << fraction_bits;
  if (std::isnan(value)) return infinity | 1U << (fraction_bits - 1);
  if (value <= 0) return 0;
  if (std::isinf(value)) return infinity;
  constexpr int kSmallestExponent = -14;
  const int exponent = std::max(std::ilogb(value), kSmallestExponent);
  const int64_t steps = round_to_even(std::ldexp(double{value}, fraction_bits - exponent));
  return std::min<int64_t>(((exponent - kSmallestExponent) << fraction_bits) + steps, infinity - 1);
}

uint32_t encode_shared_exponent(const Texel& texel) {
  constexpr double kLargest = 0x1.ffp15;
  std::array<double, 3> values = {};
  for (unsigned i = 0; i < 3; ++i)
    values[i] = clamp_or_zero(std::bit_cast<float>(texel[i]), 0, kLargest);
  const double largest = std::max({values[0], values[1], values[2]});
  int exponent = std::max(std::ilogb(largest), -kSharedBias - 1) + 1 + kSharedBias;
  const auto fraction = [&](double value) {
    return static_cast<uint32_t>(
        std::floor(std::ldexp(value, kSharedBias + kSharedFractionBits - exponent) + 0.5));
  };
  if (fraction(largest) >> kSharedFractionBits != 0) ++exponent;
  uint32_t word = exponent;
  for (unsigned i = 3; i-- > 0;) word = word << kSharedFractionBits | fraction(values[i]);
  return word;
}

Texel decode_shared_exponent(const Format& format, uint32_t word) {
  const int exponent =
      static_cast<int>(word >> 3 * kSharedFractionBits) - kSharedBias - kSharedFractionBits;
  Texel texel = {0, 0, 0, kFloatOne};
  for (unsigned i = 0; i < 3; ++i) {
    const uint32_t fraction = word >> format.channels[i].offset & low_mask(kSharedFractionBits);
    texel[i] = bits_of(std::ldexp(static_cast<float>(fraction), exponent));
  }
  return texel;
}

Rgba8 decode_block_to_bytes(Codec codec, const std::byte* block, unsigned texel) {
  const std::byte* second = block + 8;
  const auto with_alpha = [](Rgba8 color, uint8_t alpha) {
    color[3] = alpha;
    return color;
  };
  switch (codec) {
    case Codec::bc1:
      return decode_bc1(block, texel, false);
    case Codec::bc2:
      return with_alpha(decode_bc1(second, texel, true), decode_bc2_alpha(block, texel));
    case Codec::bc3:
      return with_alpha(decode_bc1(second, texel, true),
                        round_to_even(255.0 * decode_bc4(block, texel, false)));
    case Codec::bc7:
      return decode_bc7(block, texel);
    case Codec::etc2_rgba:
      return with_alpha(decode_etc2(second, texel, false), decode_eac_alpha(block, texel));
    default:
      return decode_etc2(block, texel, codec == Codec::etc2_rgb_a1);
  }
}

Texel decode_block(const Format& format, const std::byte* block, unsigned texel) {
  Texel result = {0, 0, 0, kFloatOne};
  const Codec codec = format.codec;
  if (codec == Codec::bc6h_unsigned || codec == Codec::bc6h_signed) {
    const auto halves = decode_bc6h(block, texel, codec == Codec::bc6h_signed);
    for (unsigned i = 0; i < 3; ++i) result[i] = bits_of(half_to_float(halves[i]));
  } else if (format.channels[2].bits == 0) {
    const auto decode_one = codec == Codec::bc4 || codec == Codec::bc5 ? decode_bc4 : decode_eac11;
    for (size_t i = 0; i < format.bytes / 8U; ++i) {
      result[i] = bits_of(decode_one(block + 8 * i, texel, format.numeric() == Numeric::snorm));
    }
  } else {
    const Rgba8 color = decode_block_to_bytes(codec, block, texel);
    for_each_bit(format.components(),
                 [&](unsigned i) { result[i] = decode_channel(format.channels[i], color[i]); });
  }
  return result;
}

// The usual sizes are copied without a call.
void copy_texel(void* to, const void* from, size_t size) {
  if (size == 4) {
    std::memcpy(to, from, 4);
  } else if (size == 16) {
    std::memcpy(to, from, 16);
  } else {
    std::memcpy(to, from, size);
  }
}

}  // namespace

float srgb_to_linear(float value) {
  return static_cast<float>(value <= 0.04045F ? value / 12.92
                                              : std::pow((value + 0.055) / 1.055, 2.4));
}

float linear_to_srgb(float value) {
  return static_cast<float>(value <= 0.0031308F ? value * 12.92
                                                : 1.055 * std::pow(double{value}, 1 / 2.4) - 0.055);
}

uint32_t decode_channel(Channel channel, uint32_t stored) {
  const auto largest = static_cast<int64_t>(low_mask(channel.bits));
  const int64_t number = sign_extend(stored, channel.bits);
  switch (channel.numeric) {
    case Numeric::unorm:
      return bits_of(static_cast<float>(stored) / static_cast<float>(largest));
    case Numeric::snorm:
      return bits_of(
          std::max(static_cast<float>(number) / static_cast<float>(largest >> 1), -1.0F));
    case Numeric::uscaled:
      return bits_of(static_cast<float>(stored));
    case Numeric::sscaled:
      return bits_of(static_cast<float>(number));
    case Numeric::uint:
      return stored;
    case Numeric::sint:
      return static_cast<uint32_t>(number);
    case Numeric::floating:
      if (channel.bits == 32) return stored;
      return bits_of(half_to_float(channel.bits == 16 ? stored : stored << (15 - channel.bits)));
    case Numeric::srgb:
      break;
  }
  return decode_srgb(stored);
}

uint32_t encode_channel(Channel channel, uint32_t value) {
  const auto mask = static_cast<uint32_t>(low_mask(channel.bits));
  const auto most = static_cast<int32_t>(mask >> 1);
  const auto real = std::bit_cast<float>(value);
  switch (channel.numeric) {
    case Numeric::unorm:
      return encode_unorm(real, mask);
    case Numeric::snorm:
      return round_to_even(clamp_or_zero(real, -1, 1) * most) & mask;
    case Numeric::uscaled:
      return round_to_even(clamp_or_zero(real, 0, mask));
    case Numeric::sscaled:
      return round_to_even(clamp_or_zero(real, -most - 1, most)) & mask;
    case Numeric::uint:
      return std::min(value, mask);
    case Numeric::sint:
      return std::clamp(static_cast<int32_t>(value), -most - 1, most) & mask;
    case Numeric::floating:
      if (channel.bits == 32) return value;
      return channel.bits == 16 ? float_to_half(real) : encode_unsigned_float(real, channel.bits);
    case Numeric::srgb:
      break;
  }
  return round_to_even(255.0 * linear_to_srgb(static_cast<float>(clamp_or_zero(real, 0, 1))));
}

Texel decode(const Format& format, const std::byte* bytes, unsigned x, unsigned y) {
  if (format.compressed()) return decode_block(format, bytes, x % 4 + y % 4 * 4);
  Texel words = {};
  copy_texel(words.data(), bytes, format.bytes);
  if (format.codec == Codec::shared_exponent) return decode_shared_exponent(format, words[0]);

  Texel texel = {0, 0, 0, format.one()};
  for (unsigned i = 0; i < 4; ++i) {
    const Channel channel = format.channels[i];
    if (channel.bits == 0) continue;
    texel[i] = decode_channel(
        channel, words[channel.offset / 32] >> channel.offset % 32 & low_mask(channel.bits));
  }
  return texel;
}

uint32_t encode_word(const Format& format, const Texel& texel) {
  uint32_t word = 0;
#pragma GCC unroll 4
  for (unsigned i = 0; i < 4; ++i) {
    const Channel channel = format.channels[i];
    if (channel.bits == 8 && channel.numeric == Numeric::unorm) [[likely]] {
      word |= encode_unorm(std::bit_cast<float>(texel[i]), UINT8_MAX) << channel.offset;
    } else if (channel.bits != 0) {
      word |= encode_channel(channel, texel[i]) << channel.offset;
    }
  }
  return word;
}

void encode(const Format& format, const Texel& texel, std::byte* bytes, unsigned components) {
  Texel words = {};
  copy_texel(words.data(), bytes, format.bytes);
  if (format.codec == Codec::shared_exponent) {
    if ((components & format.components()) != 0) words[0] = encode_shared_exponent(texel);
  } else {
    for (unsigned i = 0; i < 4; ++i) {
      const Channel channel = format.channels[i];
      if (channel.bits == 0 || (components >> i & 1) == 0) continue;
      const unsigned shift = channel.offset % 32;
      uint32_t& word = words[channel.offset / 32];
      word = (word & ~(low_mask(channel.bits) << shift)) | encode_channel(channel, texel[i])
                                                               << shift;
    }
  }
  copy_texel(bytes, words.data(), format.bytes);
}

}  // namespace scoria::sim
