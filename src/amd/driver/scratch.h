// How a dispatch's scratch buffer is cut: a slot for each wave that may run at once.
#pragma once

#include <cstdint>

#include "amd/lower/compile.h"
#include "amd/winsys/amdgpu_info.h"

namespace scoria::amd {

// The largest power of two that COMPUTE_TMPRING_SIZE can hold.
constexpr uint32_t kMaxScratchBytesPerWave = 4 << 20;

struct ScratchLayout {
  uint32_t bytes_per_wave;  // A power of two, so that shaders of similar needs share a buffer.
  uint32_t waves;
};

ScratchLayout scratch_layout(const DeviceInfo& info, const ShaderConfig& config);

}  // namespace scoria::amd
