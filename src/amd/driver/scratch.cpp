#include "amd/driver/scratch.h"

#include <algorithm>
#include <bit>

namespace scoria::amd {
namespace {

constexpr uint32_t kWavesPerComputeUnit = 32;
constexpr uint32_t kWavesInLargestWorkgroup = 32;
constexpr uint32_t kSmallestSlotBytes = 1024;
// Past this size, fewer waves run at once.
constexpr uint32_t kBudgetBytes = 256 << 20;

}  // namespace

ScratchSlots scratch_slots(const DeviceInfo& info, uint32_t bytes_per_wave) {
  const uint32_t bytes = std::bit_ceil(std::max(bytes_per_wave, kSmallestSlotBytes));
  const uint32_t wanted = std::min(kWavesPerComputeUnit * info.compute_units, kBudgetBytes / bytes);
  // Each shader engine gets an equal share, and would hang on a workgroup that its share cannot
  // hold.
  return {bytes, std::max(wanted, kWavesInLargestWorkgroup * info.shader_engines)};
}

Packets dispatch_scratch_size(const DeviceInfo& info, const ScratchSlots& slots) {
  Packets packets;
  packets.set_registers(
      pm4::ComputeTmpringSize{.waves = slots.waves, .wavesize = slots.granules(*info.gpu)});
  return packets;
}

Packets draw_scratch_size(const DeviceInfo& info, const ScratchSlots& slots) {
  Packets packets;
  packets.set_registers(
      pm4::SpiTmpringSize{.waves = slots.waves, .wavesize = slots.granules(*info.gpu)});
  return packets;
}

// Dispatches and draws overlap and number their slots apart, so each has a half of the buffer.
ScratchSlots QueueScratch::for_dispatches(uint32_t bytes_per_wave) {
  ScratchSlots slots = scratch_slots(info_, bytes_per_wave);
  const uint32_t halves = stream_.queue() == vk::QueueKind::graphics ? 2 : 1;
  stream_.fail(pool_.find(slots.bytes_per_wave, slots.waves * halves, slots.address));
  return slots;
}

ScratchSlots QueueScratch::for_draws(uint32_t bytes_per_wave) {
  ScratchSlots slots = for_dispatches(bytes_per_wave);
  slots.address += uint64_t{slots.bytes_per_wave} * slots.waves;
  return slots;
}

// The pool knows it by the size of a parameter, which is that of no wave's slot.
uint64_t QueueScratch::attribute_ring() {
  constexpr uint32_t kParameterBytes = 16;
  if (!info_.gpu->can.has_attribute_ring) return 0;
  const uint32_t bytes = kAttributeRingBytesPerEngine * info_.shader_engines;
  uint64_t address = 0;
  stream_.fail(pool_.find(kParameterBytes, bytes / kParameterBytes, address));
  return address;
}

// No wave has slots that small.
uint64_t QueueScratch::fence() {
  constexpr uint32_t kPageBytes = 4096;
  uint64_t address = 0;
  stream_.fail(pool_.find(sizeof(uint32_t), kPageBytes / sizeof(uint32_t), address));
  return address;
}

}  // namespace scoria::amd
