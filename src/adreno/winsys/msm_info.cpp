#include "adreno/winsys/msm_info.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

#include "drm/calls.h"

namespace scoria::adreno {
namespace {

namespace msm = drm::msm;

constexpr int kDrmMajor = 1;
constexpr int kOldestDrmMinor = 9;
constexpr uint64_t kFewestAddressBytes = uint64_t{1} << 30;

// The upper half of the kernel's id is the speed bin.
const Gpu* match_gpu(uint64_t chip_id) {
  constexpr uint32_t kAnyPatch = 0xff;
  const auto id = static_cast<uint32_t>(chip_id);
  for (const Gpu& gpu : gpus()) {
    if (gpu.chip_id == id || gpu.chip_id == (id | kAnyPatch)) return &gpu;
  }
  return nullptr;
}

// The only way to learn it is to try. Returns 0 or a negative errno.
int probe_cached_memory(drm::Kernel& kernel, bool& has_it) {
  msm::GemNew request{.size = 1, .flags = msm::kBoCachedCoherent};
  const int error = drm::call(kernel, msm::kGemNew, &request);
  has_it = error == 0;
  if (has_it) drm::close_buffer(kernel, request.handle);
  return error == -EINVAL ? 0 : error;
}

std::string describe_error(int error) {
  return fmt::format("msm does not describe the GPU: {}", std::strerror(-error));
}

// Returns what is in the way, or else an empty string.
std::string fill(drm::Kernel& kernel, DeviceInfo& info) {
  drm::DriverVersion version;
  int error = drm::query_version(kernel, version);
  if (!error) error = query_param(kernel, msm::Param::chip_id, info.chip_id);
  if (error) return describe_error(error);
  if (version.major != kDrmMajor || version.minor < kOldestDrmMinor) {
    return fmt::format("msm has version {}.{}, but {}.{} or a later {}.x is needed", version.major,
                       version.minor, kDrmMajor, kOldestDrmMinor, kDrmMajor);
  }
  info.gpu = match_gpu(info.chip_id);
  if (!info.gpu) return fmt::format("unknown Adreno GPU: chip id {:#x}", info.chip_id);
  error = query_param(kernel, msm::Param::va_start, info.first_address);
  if (!error) error = query_param(kernel, msm::Param::va_size, info.address_bytes);
  if (error == -EINVAL) return "the kernel does not give each process its own GPU addresses";
  if (!error) error = probe_cached_memory(kernel, info.has_cached_memory);
  if (error) return describe_error(error);
  // Binding a buffer at 0 would unbind it.
  if (info.first_address == 0 || info.address_bytes < kFewestAddressBytes) {
    return fmt::format("the kernel's {:#x} GPU addresses from {:#x} cannot be used",
                       info.address_bytes, info.first_address);
  }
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
