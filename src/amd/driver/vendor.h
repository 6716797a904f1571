// All that the AMD driver offers to the rest.
#pragma once

#include "vulkan/vendor.h"

namespace scoria::amd {

extern const vk::Vendor kVendor;

}  // namespace scoria::amd
