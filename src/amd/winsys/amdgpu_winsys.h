#pragma once

#include "amd/winsys/amdgpu_info.h"
#include "vulkan/host_memory.h"
#include "vulkan/winsys.h"

namespace scoria::amd {

// A context that submits to the graphics ring and the first compute ring.
VkResult create_winsys(drm::Kernel& kernel, const DeviceInfo& info, const vk::Allocator& allocator,
                       vk::Owned<vk::Winsys>& winsys);

}  // namespace scoria::amd
