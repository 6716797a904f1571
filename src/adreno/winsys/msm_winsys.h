#pragma once

#include "adreno/winsys/msm_info.h"
#include "vulkan/host_memory.h"
#include "vulkan/winsys.h"

namespace scoria::adreno {

// A submit queue of medium priority, and the buffers that it may use.
VkResult create_winsys(drm::Kernel& kernel, const DeviceInfo& info, const vk::Allocator& allocator,
                       vk::Owned<vk::Winsys>& winsys);

}  // namespace scoria::adreno
