#include "amd/driver/scratch.h"

#include <algorithm>
#include <bit>

namespace scoria::amd {
namespace {

constexpr uint32_t kWavesPerComputeUnit = 32;
constexpr uint32_t kWavesInLargestWorkgroup = 32;
// Past this size, fewer waves run at once.
constexpr uint32_t kBudgetBytes = 256 << 20;

}  // namespace

ScratchLayout scratch_layout(const DeviceInfo& info, uint32_t bytes_per_wave) {
  const uint32_t bytes = std::bit_ceil(std::max(bytes_per_wave, pm4::kScratchGranuleBytes));
  const uint32_t wanted = std::min(kWavesPerComputeUnit * info.compute_units, kBudgetBytes / bytes);
  // Each shader engine gets an equal share, and would hang on a workgroup that its share cannot
  // hold.
  return {bytes, std::max(wanted, kWavesInLargestWorkgroup * info.shader_engines)};
}

// Dispatches and draws overlap and number their slots apart, so each has a half of the buffer.
ScratchLayout QueueScratch::for_dispatches(uint32_t bytes_per_wave, uint64_t& address) {
  const ScratchLayout layout = scratch_layout(info_, bytes_per_wave);
  const uint32_t halves = stream_.queue() == vk::QueueKind::graphics ? 2 : 1;
  stream_.fail(pool_.find(layout.bytes_per_wave, layout.waves * halves, address));
  return layout;
}

ScratchLayout QueueScratch::for_draws(uint32_t bytes_per_wave, uint64_t& address) {
  const ScratchLayout layout = for_dispatches(bytes_per_wave, address);
  address += uint64_t{layout.bytes_per_wave} * layout.waves;
  return layout;
}

// No wave has slots that small.
uint64_t QueueScratch::fence() {
  constexpr uint32_t kPageBytes = 4096;
  uint64_t address = 0;
  stream_.fail(pool_.find(sizeof(uint32_t), kPageBytes / sizeof(uint32_t), address));
  return address;
}

}  // namespace scoria::amd
