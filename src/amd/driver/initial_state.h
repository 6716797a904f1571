// The registers that no command buffer sets, as far as generations share them.
#pragma once

#include "amd/driver/generation.h"

namespace scoria::amd {

constexpr uint32_t kAllUnits = 0xffff;
constexpr uint32_t kNoWaveLimit = 0x3f;
// The index of SET_SH_REG_INDEX that leaves out the compute units which the kernel reserves.
constexpr uint32_t kUnitMaskIndex = 3;
constexpr uint32_t kPunchoutOff = 2;

// A value of COMPUTE_STATIC_THREAD_MGMT.
inline uint32_t units_of_engine(const DeviceInfo& info, uint32_t engine) {
  return engine < info.shader_engines ? UINT32_MAX : 0;
}

// Of all generations. The second resets the context registers, so it comes before all else.
Packets common_compute_state(const DeviceInfo& info);
Packets common_graphics_state();

// Of GFX10.3 and GFX11.
Packets rdna_compute_state();
Packets rdna_graphics_state();

}  // namespace scoria::amd
