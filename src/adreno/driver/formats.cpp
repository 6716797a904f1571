#include "adreno/driver/formats.h"

#include <bit>

namespace scoria::adreno {
namespace {

using enum pm4::Format;
using pm4::Format;
using pm4::Swap;
using vk::Channel;
using vk::Numeric;

// The formats whose channels have these sizes, from the lowest bits up.
struct Family {
  std::array<uint8_t, 4> bits;
  Format unorm;
  Format snorm = none;
  Format uint = none;
  Format sint = none;
  Format real = none;
};

constexpr Family kFamilies[] = {
    {{8}, r8_unorm, r8_snorm, r8_uint, r8_sint},
    {{8, 8}, rg8_unorm, rg8_snorm, rg8_uint, rg8_sint},
    {{8, 8, 8}, rgb8_unorm, rgb8_snorm, rgb8_uint, rgb8_sint},
    {{8, 8, 8, 8}, rgba8_unorm, rgba8_snorm, rgba8_uint, rgba8_sint},
    {{16}, r16_unorm, r16_snorm, r16_uint, r16_sint, r16_float},
    {{16, 16}, rg16_unorm, rg16_snorm, rg16_uint, rg16_sint, rg16_float},
    {{16, 16, 16}, rgb16_unorm, rgb16_snorm, rgb16_uint, rgb16_sint, rgb16_float},
    {{16, 16, 16, 16}, rgba16_unorm, rgba16_snorm, rgba16_uint, rgba16_sint, rgba16_float},
    {{32}, none, none, r32_uint, r32_sint, r32_float},
    {{32, 32}, none, none, rg32_uint, rg32_sint, rg32_float},
    {{32, 32, 32}, none, none, rgb32_uint, rgb32_sint, rgb32_float},
    {{32, 32, 32, 32}, none, none, rgba32_uint, rgba32_sint, rgba32_float},
    {{10, 10, 10, 2}, rgb10a2_unorm, rgb10a2_snorm, rgb10a2_uint, rgb10a2_sint},
    {{11, 11, 10}, none, none, none, none, rg11b10_float},
    {{9, 9, 9}, none, none, none, none, rgb9e5_float},
    {{4, 4, 4, 4}, rgba4_unorm},
    {{5, 6, 5}, r5g6b5_unorm},
    {{5, 5, 5, 1}, rgb5a1_unorm},
    {{1, 5, 5, 5}, a1rgb5_unorm},
};

// In Vulkan's order, from VK_FORMAT_BC1_RGB_UNORM_BLOCK on.
constexpr Format kCompressedFormats[] = {
    bc1,           bc1,        bc1,           bc1,           bc2,
    bc2,           bc3,        bc3,           bc4_unorm,     bc4_snorm,
    bc5_unorm,     bc5_snorm,  bc6h_ufloat,   bc6h_sfloat,   bc7,
    bc7,           etc2_rgb8,  etc2_rgb8,     etc2_rgb8a1,   etc2_rgb8a1,
    etc2_rgba8,    etc2_rgba8, eac_r11_unorm, eac_r11_snorm, eac_rg11_unorm,
    eac_rg11_snorm};
static_assert(std::size(kCompressedFormats) ==
              VK_FORMAT_EAC_R11G11_SNORM_BLOCK - VK_FORMAT_BC1_RGB_UNORM_BLOCK + 1);

Format member_of(const Family& family, Numeric numeric) {
  switch (numeric) {
    case Numeric::unorm:
    case Numeric::srgb:
      return family.unorm;
    case Numeric::snorm:
      return family.snorm;
    case Numeric::uint:
    case Numeric::uscaled:
      return family.uint;
    case Numeric::sint:
    case Numeric::sscaled:
      return family.sint;
    default:
      return family.real;
  }
}

Swap swap_of(const vk::FormatInfo& info) {
  const bool blue_first =
      info.index_of(Channel::b) >= 0 && info.index_of(Channel::b) < info.index_of(Channel::r);
  if (info.index_of(Channel::a) == 0) return blue_first ? Swap::abgr : Swap::argb;
  return blue_first ? Swap::bgra : Swap::rgba;
}

bool has_whole_texels(const vk::FormatInfo& info) { return std::has_single_bit(info.block_bytes); }
bool is_packed_in_16_bits(const vk::FormatInfo& info) {
  return info.block_bytes == 2 && info.component_count > 2;
}

// What the three units have in common.
HardwareFormat plain_format(const vk::FormatInfo& info) {
  std::array<uint8_t, 4> bits = {};
  for (size_t i = 0; i < info.component_count; ++i) bits[i] = info.component_list[i].bits;
  const Swap swap = swap_of(info);
  if (!has_whole_texels(info) && swap != Swap::rgba) return {};
  for (const Family& family : kFamilies) {
    if (family.bits == bits) return {member_of(family, info.numeric()), swap};
  }
  return {};
}

Format depth_texture_format(VkFormat format) {
  switch (depth_format(format)) {
    case pm4::DepthFormat::d16:
      return r16_unorm;
    case pm4::DepthFormat::d24s8:
      return z24_unorm_s8_uint;
    case pm4::DepthFormat::d32:
      return r32_float;
    default:
      return none;
  }
}

VkFormatFeatureFlags2 image_features(const vk::FormatInfo& info) {
  if (!texture_format(info).exists() || (!has_whole_texels(info) && !info.has_depth())) return 0;
  VkFormatFeatureFlags2 features =
      VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_MINMAX_BIT;
  if (!info.is_integer()) features |= VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
  if (!info.is_color()) return features | VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT;
  if (!color_format(info).exists()) return features;
  features |= VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT;
  if (!info.is_integer()) features |= VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BLEND_BIT;
  if (!is_packed_in_16_bits(info)) features |= VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT;
  if (info.format == VK_FORMAT_R32_UINT || info.format == VK_FORMAT_R32_SINT) {
    features |= VK_FORMAT_FEATURE_2_STORAGE_IMAGE_ATOMIC_BIT;
  }
  return features;
}

VkFormatFeatureFlags2 buffer_features(const vk::FormatInfo& info, VkFormatFeatureFlags2 of_images) {
  if (!info.is_color() || info.is_compressed()) return 0;
  VkFormatFeatureFlags2 features = 0;
  if (vertex_format(info).exists()) features |= VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT;
  if (texture_format(info).exists()) features |= VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT;
  if (of_images & VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT) {
    features |= VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT;
  }
  if (of_images & VK_FORMAT_FEATURE_2_STORAGE_IMAGE_ATOMIC_BIT) {
    features |= VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_ATOMIC_BIT;
  }
  return features;
}

}  // namespace

HardwareFormat texture_format(const vk::FormatInfo& info) {
  if (info.is_compressed()) {
    const size_t index = info.format - VK_FORMAT_BC1_RGB_UNORM_BLOCK;
    return {index < std::size(kCompressedFormats) ? kCompressedFormats[index] : none};
  }
  if (info.has_depth()) return {depth_texture_format(info.format)};
  if (info.numeric() == Numeric::uscaled || info.numeric() == Numeric::sscaled) return {};
  HardwareFormat plain = plain_format(info);
  if (plain.format == rgb10a2_snorm || plain.format == rgb10a2_sint) return {};
  if (info.numeric() == Numeric::srgb && !has_whole_texels(info)) return {};
  // This format moves its alpha to the end by itself.
  if (plain.format == a1rgb5_unorm) plain.swap = plain.swap == Swap::argb ? Swap::rgba : Swap::bgra;
  return plain;
}

HardwareFormat color_format(const vk::FormatInfo& info) {
  if (!info.is_color() || info.is_compressed() || !has_whole_texels(info)) return {};
  const HardwareFormat texture = texture_format(info);
  switch (texture.format) {
    case rgb9e5_float:
      return {};
    case rgb10a2_unorm:
      return {rgb10a2_unorm_dest, texture.swap};
    case a1rgb5_unorm:
      return {rgb5a1_unorm, swap_of(info)};
    default:
      return texture;
  }
}

HardwareFormat vertex_format(const vk::FormatInfo& info) {
  if (info.numeric() == Numeric::srgb || is_packed_in_16_bits(info)) return {};
  const HardwareFormat plain = plain_format(info);
  return plain.format == rgb9e5_float ? HardwareFormat() : plain;
}

pm4::DepthFormat depth_format(VkFormat format) {
  switch (format) {
    case VK_FORMAT_D16_UNORM:
      return pm4::DepthFormat::d16;
    case VK_FORMAT_X8_D24_UNORM_PACK32:
    case VK_FORMAT_D24_UNORM_S8_UINT:
      return pm4::DepthFormat::d24s8;
    case VK_FORMAT_D32_SFLOAT:
    case VK_FORMAT_D32_SFLOAT_S8_UINT:
      return pm4::DepthFormat::d32;
    default:
      return pm4::DepthFormat::none;
  }
}

vk::FormatFeatures features_of(const vk::FormatInfo& info) {
  const VkFormatFeatureFlags2 image = image_features(info);
  return {.linear = info.is_color() ? image : 0,
          .optimal = image,
          .buffer = buffer_features(info, image)};
}

}  // namespace scoria::adreno
