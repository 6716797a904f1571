// What Vulkan says about each format, from vk.xml. Video formats are left out.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <span>

namespace scoria::vk {

enum class Channel : uint8_t { r, g, b, a, depth, stencil };
enum class Numeric : uint8_t { unorm, snorm, uscaled, sscaled, uint, sint, ufloat, sfloat, srgb };
enum class Compression : uint8_t { none, bc, etc2, eac, astc };

struct Component {
  Channel channel = Channel::r;
  uint8_t bits = 0;  // 0 in a compressed format.
  Numeric numeric = Numeric::unorm;
};

struct FormatInfo {
  VkFormat format = VK_FORMAT_UNDEFINED;
  const char* name = "";  // Without VK_FORMAT_.
  uint8_t block_bytes = 0;
  uint8_t block_width = 1;
  uint8_t block_height = 1;
  Compression compression = Compression::none;
  VkImageAspectFlags aspects = 0;
  uint8_t component_count = 0;
  // From the lowest bit of the little-endian block up, so R5G6B5_UNORM_PACK16 starts with blue.
  // The exponent of E5B9G9R9 and the padding of X8_D24 are not listed.
  std::array<Component, 4> component_list = {};

  std::span<const Component> components() const { return {component_list.data(), component_count}; }
  // Of the first component. Only the stencil of a combined format has another.
  Numeric numeric() const { return component_list[0].numeric; }
  bool is_integer() const { return numeric() == Numeric::uint || numeric() == Numeric::sint; }
  bool is_compressed() const { return compression != Compression::none; }
  bool is_color() const { return aspects == VK_IMAGE_ASPECT_COLOR_BIT; }
  bool has_depth() const { return aspects & VK_IMAGE_ASPECT_DEPTH_BIT; }
  bool has_stencil() const { return aspects & VK_IMAGE_ASPECT_STENCIL_BIT; }

  // The position of a channel among the components, or -1.
  int index_of(Channel channel) const {
    for (int i = 0; i < component_count; ++i) {
      if (component_list[i].channel == channel) return i;
    }
    return -1;
  }
};

// For VK_FORMAT_UNDEFINED and for unknown formats, a row with no bytes, aspects or components.
const FormatInfo& format_info(VkFormat format);

}  // namespace scoria::vk
