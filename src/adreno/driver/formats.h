// Vulkan's formats in the terms of the texture unit, the colour unit and vertex fetch.
#pragma once

#include "adreno/hw/pm4/pm4.h"
#include "vulkan/image_layout.h"

namespace scoria::adreno {

struct HardwareFormat {
  pm4::Format format = pm4::Format::none;
  pm4::Swap swap = pm4::Swap::rgba;

  bool exists() const { return format != pm4::Format::none; }
};

// Of a combined format, that of its depth.
HardwareFormat texture_format(const vk::FormatInfo& info);
HardwareFormat color_format(const vk::FormatInfo& info);
HardwareFormat vertex_format(const vk::FormatInfo& info);
pm4::DepthFormat depth_format(VkFormat format);

vk::FormatFeatures features_of(const vk::FormatInfo& info);

}  // namespace scoria::adreno
