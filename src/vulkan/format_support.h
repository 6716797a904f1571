#pragma once

#include "vulkan/vendor.h"

namespace scoria::vk {

// The vendor's features of a format, with those that follow from them.
FormatFeatures features_of(const Hardware& hardware, VkFormat format);

}  // namespace scoria::vk
