#include "amd/driver/scratch.h"

#include <algorithm>
#include <bit>

#include "amd/hw/pm4/pm4.h"

namespace scoria::amd {
namespace {

constexpr uint32_t kWavesPerComputeUnit = 32;
constexpr uint32_t kWavesInLargestWorkgroup = 32;
// Past this size, fewer waves run at once.
constexpr uint32_t kBudgetBytes = 256 << 20;

}  // namespace

ScratchLayout scratch_layout(const DeviceInfo& info, const ShaderConfig& config) {
  const uint32_t bytes = std::bit_ceil(
      std::max(config.scratch_bytes_per_lane * config.wave_size, pm4::kScratchGranuleBytes));
  const uint32_t wanted = std::min(kWavesPerComputeUnit * info.compute_units, kBudgetBytes / bytes);
  // Each shader engine gets an equal share, and would hang on a workgroup that its share cannot
  // hold.
  return {bytes, std::max(wanted, kWavesInLargestWorkgroup * info.shader_engines)};
}

}  // namespace scoria::amd
