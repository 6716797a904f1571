// All that the Adreno driver offers to the rest.
#pragma once

#include "vulkan/vendor.h"

namespace scoria::adreno {

extern const vk::Vendor kVendor;

}  // namespace scoria::adreno
