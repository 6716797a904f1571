// The memory that shaders and the command processor need for themselves. A shader's scratch buffer
// has a slot for each wave that may run at once.
#pragma once

#include <cstdint>

#include "amd/driver/packets.h"
#include "amd/winsys/amdgpu_info.h"
#include "vulkan/command_stream.h"
#include "vulkan/scratch_pool.h"

namespace scoria::amd {

// The largest power of two that COMPUTE_TMPRING_SIZE can hold.
constexpr uint32_t kMaxScratchBytesPerWave = 4 << 20;

struct ScratchSlots {
  uint32_t bytes_per_wave = 0;  // A power of two, so that shaders of similar needs share a buffer.
  uint32_t waves = 0;
  uint64_t address = 0;

  uint32_t granules(const Gpu& gpu) const { return bytes_per_wave / gpu.can.scratch_granule_bytes; }
};

// Without the address.
ScratchSlots scratch_slots(const DeviceInfo& info, uint32_t bytes_per_wave);

// Where shaders get the address in SGPRs.
Packets dispatch_scratch_size(const DeviceInfo& info, const ScratchSlots& slots);
Packets draw_scratch_size(const DeviceInfo& info, const ScratchSlots& slots);

constexpr uint32_t kAttributeRingBytesPerEngine = 1408 << 10;
// From the fence on, room for the sample counts of every render back end that nobody reads.
constexpr uint32_t kUnreadCountsOffset = 256;

// The memory that one queue's work needs for itself. A failure goes to the stream.
class QueueScratch {
 public:
  QueueScratch(const DeviceInfo& info, vk::ScratchPool& pool, vk::CommandStream& stream)
      : info_(info), pool_(pool), stream_(stream) {}

  ScratchSlots for_dispatches(uint32_t bytes_per_wave);
  ScratchSlots for_draws(uint32_t bytes_per_wave);
  uint64_t attribute_ring();  // 0 if the GPU has none.
  // A word for the command processor to wait on.
  uint64_t fence();

 private:
  const DeviceInfo& info_;
  vk::ScratchPool& pool_;
  vk::CommandStream& stream_;
};

}  // namespace scoria::amd
