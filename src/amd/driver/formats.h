// Vulkan's formats in the hardware's terms.
#pragma once

#include "amd/hw/formats.h"
#include "vulkan/image_layout.h"

namespace scoria::amd {

pm4::NumberType number_type(const vk::FormatInfo& format);
// Of a format with one aspect. `invalid` if there is none.
pm4::TexelFormat texel_format(const vk::FormatInfo& format);
pm4::ColorFormat color_format(const vk::FormatInfo& format);

// What selects a view's component from the channels in memory.
pm4::Swizzle channel_for(const vk::FormatInfo& format, vk::Swizzle component);
pm4::ComponentSwap component_swap(const vk::FormatInfo& format);

vk::FormatFeatures format_features(const vk::FormatInfo& format);

}  // namespace scoria::amd
