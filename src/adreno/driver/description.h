#pragma once

#include "adreno/winsys/msm_info.h"
#include "vulkan/description.h"

namespace scoria::adreno {

// Completes the common description with this GPU's memory, limits, features and extensions.
void describe_device(const DeviceInfo& info, vk::Description& description);

}  // namespace scoria::adreno
