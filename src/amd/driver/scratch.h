// How a shader's scratch buffer is cut: a slot for each wave that may run at once.
#pragma once

#include <cstdint>

#include "amd/hw/pm4/pm4.h"
#include "amd/winsys/amdgpu_info.h"
#include "vulkan/command_stream.h"
#include "vulkan/scratch_pool.h"

namespace scoria::amd {

// The largest power of two that COMPUTE_TMPRING_SIZE can hold.
constexpr uint32_t kMaxScratchBytesPerWave = 4 << 20;

struct ScratchLayout {
  uint32_t bytes_per_wave;  // A power of two, so that shaders of similar needs share a buffer.
  uint32_t waves;

  uint32_t granules() const { return bytes_per_wave / pm4::kScratchGranuleBytes; }
};

ScratchLayout scratch_layout(const DeviceInfo& info, uint32_t bytes_per_wave);

// The memory that one queue's work needs for itself. A failure goes to the stream.
class QueueScratch {
 public:
  QueueScratch(const DeviceInfo& info, vk::ScratchPool& pool, vk::CommandStream& stream)
      : info_(info), pool_(pool), stream_(stream) {}

  ScratchLayout for_dispatches(uint32_t bytes_per_wave, uint64_t& address);
  ScratchLayout for_draws(uint32_t bytes_per_wave, uint64_t& address);
  // A word for the command processor to wait on.
  uint64_t fence();

 private:
  const DeviceInfo& info_;
  vk::ScratchPool& pool_;
  vk::CommandStream& stream_;
};

}  // namespace scoria::amd
