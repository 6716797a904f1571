#pragma once

#include "amd/winsys/amdgpu_info.h"
#include "vulkan/description.h"

namespace scoria::amd {

// Adds the GPU's ids, memory, limits, and optional features and extensions.
void describe(const DeviceInfo& info, vk::Description& description);

}  // namespace scoria::amd
