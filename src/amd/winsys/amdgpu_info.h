// What the amdgpu kernel driver tells about its device.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "amd/hw/gpu.h"
#include "drm/kernel.h"

namespace scoria::amd {

struct DeviceInfo {
  const Gpu* gpu = nullptr;
  uint32_t device_id = 0;
  bool integrated = false;
  // A board may have fewer of these than its chip's row in the GPU table.
  uint32_t shader_engines = 0;
  uint32_t compute_units = 0;
  uint32_t render_backends = 0;      // With those that are switched off.
  uint32_t clock_khz = 0;            // Of timestamps.
  uint32_t prefetcher_firmware = 0;  // The version.
  // Render back ends and shaders may keep one address in different channels of L2.
  bool has_uneven_l2 = false;

  uint64_t vram_bytes = 0;
  uint64_t visible_vram_bytes = 0;  // The part that the host can map.
  uint64_t gtt_bytes = 0;
  uint64_t address_end = 0;  // Of the upper half, which starts at kPointerHighWord.
};

// Returns nothing, with the cause in `refusal`, for a device or kernel that we cannot use.
std::optional<DeviceInfo> query_device(drm::Kernel& kernel, std::string& refusal);

}  // namespace scoria::amd
