// Clear values as the bits of a texel.
#pragma once

#include <array>

#include "vulkan/format.h"

namespace scoria::vk::meta {

// The components of a texel in raw_format().
using RawTexel = std::array<uint32_t, 4>;

// For a format that is not compressed. The value is a colour, or depth and stencil, as the format.
RawTexel pack_texel(const FormatInfo& format, const VkClearValue& value);

}  // namespace scoria::vk::meta
