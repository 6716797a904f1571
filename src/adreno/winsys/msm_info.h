// What the msm kernel driver tells about its device.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "adreno/hw/gpu.h"
#include "drm/kernel.h"
#include "drm/msm.h"

namespace scoria::adreno {

struct DeviceInfo {
  const Gpu* gpu = nullptr;
  uint64_t chip_id = 0;  // With the patch level of this chip.
  uint64_t first_address = 0;
  uint64_t address_bytes = 0;
  bool has_cached_memory = false;  // That the host caches, and that is coherent all the same.
};

// Returns 0 or a negative errno.
int query_param(drm::Kernel& kernel, drm::msm::Param param, uint64_t& value);

// Returns nothing, with the cause in `refusal`, for a device or kernel that we cannot use.
std::optional<DeviceInfo> query_device(drm::Kernel& kernel, std::string& refusal);

}  // namespace scoria::adreno
