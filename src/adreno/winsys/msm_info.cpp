#include "adreno/winsys/msm_info.h"

#include <fmt/core.h>

#include <cstring>

#include "drm/calls.h"

namespace scoria::adreno {
namespace {

namespace msm = drm::msm;

constexpr int kDrmMajor = 1;
constexpr int kOldestDrmMinor = 9;

// The upper half of the kernel's id is the speed bin.
const Gpu* match_gpu(uint64_t chip_id) {
  constexpr uint32_t kAnyPatch = 0xff;
  const auto id = static_cast<uint32_t>(chip_id);
  for (const Gpu& gpu : gpus()) {
    if (gpu.chip_id == id || gpu.chip_id == (id | kAnyPatch)) return &gpu;
  }
  return nullptr;
}

// The only way to learn it is to try.
bool has_cached_memory(drm::Kernel& kernel) {
  msm::GemNew request{.size = 1, .flags = msm::kBoCachedCoherent};
  if (drm::call(kernel, msm::kGemNew, &request) != 0) return false;
  drm::close_buffer(kernel, request.handle);
  return true;
}

// Returns what is in the way, or else an empty string.
std::string fill(drm::Kernel& kernel, DeviceInfo& info) {
  drm::DriverVersion version;
  int error = drm::query_version(kernel, version);
  if (!error) error = query_param(kernel, msm::Param::chip_id, info.chip_id);
  if (error) return fmt::format("msm does not describe the GPU: {}", std::strerror(-error));
  if (version.major != kDrmMajor || version.minor < kOldestDrmMinor) {
    return fmt::format("msm has version {}.{}, but {}.{} or a later {}.x is needed", version.major,
                       version.minor, kDrmMajor, kOldestDrmMinor, kDrmMajor);
  }
  info.gpu = match_gpu(info.chip_id);
  if (!info.gpu) return fmt::format("unknown Adreno GPU: chip id {:#x}", info.chip_id);
  if (query_param(kernel, msm::Param::va_start, info.first_address) != 0 ||
      query_param(kernel, msm::Param::va_size, info.address_bytes) != 0) {
    return "the kernel does not give each process its own GPU addresses";
  }
  info.has_cached_memory = has_cached_memory(kernel);
  return {};
}

}  // namespace

int query_param(drm::Kernel& kernel, msm::Param param, uint64_t& value) {
  msm::GetParam request{.pipe = msm::kPipe3d, .param = param};
  const int error = drm::call(kernel, msm::kGetParam, &request);
  value = request.value;
  return error;
}

std::optional<DeviceInfo> query_device(drm::Kernel& kernel, std::string& refusal) {
  DeviceInfo info;
  refusal = fill(kernel, info);
  return refusal.empty() ? std::optional(info) : std::nullopt;
}

}  // namespace scoria::adreno
