#include "vulkan/meta/texel.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "util/bits.h"
#include "util/half.h"

namespace scoria::vk::meta {
namespace {

// NaN becomes 0.
double clamp(double value, double low, double high) {
  return std::isnan(value) ? 0 : std::clamp(value, low, high);
}

uint32_t scale(double value, unsigned bits) {
  return static_cast<uint32_t>(std::llround(value * static_cast<double>(low_mask(bits))));
}

double encode_srgb(double linear) {
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

// `bits` holds a float unless the component is an integer.
uint32_t encode(const Component& component, uint32_t bits) {
  constexpr unsigned kHalfMagnitudeBits = 15;
  const auto value = std::bit_cast<float>(bits);
  switch (component.numeric) {
    case Numeric::srgb:
      if (component.channel != Channel::a) {
        return scale(encode_srgb(clamp(value, 0, 1)), component.bits);
      }
      [[fallthrough]];
    case Numeric::unorm:
      return scale(clamp(value, 0, 1), component.bits);
    case Numeric::snorm:
      return scale(clamp(value, -1, 1), component.bits - 1);
    case Numeric::uscaled:
    case Numeric::sscaled:
      return static_cast<uint32_t>(std::llround(clamp(value, INT32_MIN, INT32_MAX)));
    case Numeric::sfloat:
      return component.bits == 16 ? float_to_half(value) : bits;
    case Numeric::ufloat:
      return (float_to_half(value < 0 ? 0 : value, FloatRounding::toward_zero) & ~kSign16) >>
             (kHalfMagnitudeBits - component.bits);
    default:
      return bits;
  }
}

uint32_t pack_shared_exponent(const VkClearColorValue& color) {
  constexpr int kMantissaBits = 9;
  constexpr int kBias = 15;
  constexpr double kLargest = 65408;
  std::array<double, 3> values = {};
  for (size_t i = 0; i < values.size(); ++i) values[i] = clamp(color.float32[i], 0, kLargest);
  const double largest = *std::max_element(values.begin(), values.end());
  int exponent = std::max(std::ilogb(largest), -kBias - 1) + 1 + kBias;
  const auto mantissa = [&](double value) {
    return static_cast<uint32_t>(std::lround(std::ldexp(value, kBias + kMantissaBits - exponent)));
  };
  if (mantissa(largest) == 1 << kMantissaBits) ++exponent;
  auto word = static_cast<uint32_t>(exponent);
  for (size_t i = values.size(); i-- > 0;) word = word << kMantissaBits | mantissa(values[i]);
  return word;
}

uint32_t value_of(Channel channel, const VkClearValue& value) {
  if (channel == Channel::depth) return std::bit_cast<uint32_t>(value.depthStencil.depth);
  if (channel == Channel::stencil) return value.depthStencil.stencil;
  return value.color.uint32[static_cast<size_t>(channel)];
}

}  // namespace

RawTexel pack_texel(const FormatInfo& format, const VkClearValue& value) {
  constexpr unsigned kWordBits = 32;
  if (format.format == VK_FORMAT_E5B9G9R9_UFLOAT_PACK32) return {pack_shared_exponent(value.color)};
  // Vulkan gives a 64-bit component as two words.
  if (format.components().front().bits > kWordBits) return std::bit_cast<RawTexel>(value.color);
  RawTexel texel = {};
  unsigned position = 0;
  for (const Component& component : format.components()) {
    const uint64_t bits = encode(component, value_of(component.channel, value));
    texel[position / kWordBits] |= (bits & low_mask(component.bits)) << position % kWordBits;
    position += component.bits;
  }
  return texel;
}

}  // namespace scoria::vk::meta
