#include "amd/driver/formats.h"

#include <bit>

namespace scoria::amd {
namespace {

using pm4::NumberType;
using pm4::TexelFormat;
using vk::Channel;
using vk::FormatInfo;

ChannelSizes channel_sizes(const FormatInfo& format) {
  ChannelSizes sizes = {};
  for (size_t i = 0; i < format.component_count; ++i) sizes[i] = format.component_list[i].bits;
  return sizes;
}

// Both number them alike, except that Vulkan has BC1 with and without alpha.
TexelFormat compressed_format(VkFormat format) {
  int index = format - VK_FORMAT_BC1_RGBA_UNORM_BLOCK;
  if (index < 0) index = format - VK_FORMAT_BC1_RGB_UNORM_BLOCK;
  return static_cast<TexelFormat>(static_cast<int>(TexelFormat::bc1_unorm) + index);
}

bool is_scaled(const FormatInfo& format) {
  return format.numeric() == vk::Numeric::uscaled || format.numeric() == vk::Numeric::sscaled;
}

bool has_atomics(const FormatInfo& format) {
  return format.is_color() && channel_sizes(format) == ChannelSizes{32};
}

constexpr VkFormatFeatureFlags2 kFiltered = VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT |
                                            VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_MINMAX_BIT;

// The depth block has no 24-bit format.
VkFormatFeatureFlags2 depth_stencil_features(const FormatInfo& format) {
  if (format.component_list[0].bits == 24) return 0;
  return VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT | VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT |
         (format.has_depth() ? kFiltered : 0);
}

// RADV offers these for vertices only, so nothing shows that silicon has them as texels.
bool has_signed_alpha_of_two_bits(const FormatInfo& format) {
  using enum vk::Numeric;
  const vk::Numeric numeric = format.numeric();
  return format.component_list[3].bits == 2 &&
         (numeric == snorm || numeric == sscaled || numeric == sint);
}

VkFormatFeatureFlags2 image_features(const FormatInfo& format) {
  const TexelFormat texel = texel_format(format);
  if (texel == TexelFormat::invalid || is_scaled(format) ||
      !std::has_single_bit(format.block_bytes)) {
    return 0;
  }
  VkFormatFeatureFlags2 features = VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT;
  if (!format.is_integer()) features |= kFiltered;
  if (is_buffer_format(texel)) features |= VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT;
  if (has_atomics(format)) features |= VK_FORMAT_FEATURE_2_STORAGE_IMAGE_ATOMIC_BIT;
  if (color_format(format) != pm4::ColorFormat::invalid) {
    features |= VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT;
    if (!format.is_integer()) features |= VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BLEND_BIT;
  }
  return features;
}

VkFormatFeatureFlags2 buffer_features(const FormatInfo& format) {
  if (format.component_list[0].bits == 64) return VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT;
  if (!is_buffer_format(texel_format(format))) {
    // A vertex shader fetches three narrow channels one by one.
    const TexelFormat channel =
        find_texel_format({format.component_list[0].bits}, number_type(format));
    return is_buffer_format(channel) ? VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT : 0;
  }
  VkFormatFeatureFlags2 features = VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT;
  if (is_scaled(format)) return features;
  features |= VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT;
  if (std::has_single_bit(format.block_bytes)) {
    features |= VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT;
  }
  if (has_atomics(format)) features |= VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_ATOMIC_BIT;
  return features;
}

}  // namespace

NumberType number_type(const FormatInfo& format) {
  // In the order of vk::Numeric.
  constexpr std::array kTypes = {NumberType::unorm,    NumberType::snorm,    NumberType::uscaled,
                                 NumberType::sscaled,  NumberType::uint,     NumberType::sint,
                                 NumberType::floating, NumberType::floating, NumberType::srgb};
  return kTypes[static_cast<size_t>(format.numeric())];
}

TexelFormat texel_format(const FormatInfo& format) {
  if (format.compression == vk::Compression::bc) return compressed_format(format.format);
  return find_texel_format(channel_sizes(format), number_type(format));
}

pm4::ColorFormat color_format(const FormatInfo& format) {
  return find_color_format(channel_sizes(format));
}

pm4::Swizzle channel_for(const FormatInfo& format, vk::Swizzle component) {
  if (component == vk::Swizzle::zero) return pm4::Swizzle::zero;
  if (component == vk::Swizzle::one) return pm4::Swizzle::one;
  static_assert(static_cast<int>(vk::Swizzle::a) == static_cast<int>(Channel::a));
  int index = format.index_of(static_cast<Channel>(component));
  if (!format.is_color() && component == vk::Swizzle::r) index = 0;
  if (index < 0) return component == vk::Swizzle::a ? pm4::Swizzle::one : pm4::Swizzle::zero;
  return static_cast<pm4::Swizzle>(static_cast<int>(pm4::Swizzle::x) + index);
}

pm4::ComponentSwap component_swap(const FormatInfo& format) {
  using enum pm4::ComponentSwap;
  const int red = format.index_of(Channel::r);
  if (red == 0) return standard;
  if (red == format.component_count - 1) return standard_reversed;
  return red == 1 ? alternate_reversed : alternate;
}

vk::FormatFeatures format_features(const FormatInfo& format) {
  if (format.component_count == 0) return {};
  if (!format.is_color()) return {.optimal = depth_stencil_features(format)};
  if (has_signed_alpha_of_two_bits(format))
    return {.buffer = VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT};
  const VkFormatFeatureFlags2 image = image_features(format);
  if (format.is_compressed()) return {.optimal = image};
  return {.linear = image, .optimal = image, .buffer = buffer_features(format)};
}

}  // namespace scoria::amd
