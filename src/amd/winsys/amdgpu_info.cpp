#include "amd/winsys/amdgpu_info.h"

#include <amdgpu_drm.h>

#include <bit>
#include <cstring>

#include "amd/lower/compile.h"
#include "drm/calls.h"
#include "util/text.h"

namespace scoria::amd {
namespace {

constexpr int kDrmMajor = 3;
constexpr int kOldestDrmMinor = 32;  // The first whose submissions take timeline sync objects.

struct Replies {
  drm::DriverVersion version;
  drm_amdgpu_info_device device = {};
  drm_amdgpu_memory_info memory = {};
  drm_amdgpu_info_hw_ip compute = {};
  drm_amdgpu_info_firmware prefetcher = {};
};

template <typename Reply>
int query(drm::Kernel& kernel, drm_amdgpu_info request, Reply& reply) {
  request.return_pointer = drm::user_pointer(&reply);
  request.return_size = sizeof(reply);
  return drm::call(kernel, DRM_IOCTL_AMDGPU_INFO, &request);
}

int query_all(drm::Kernel& kernel, Replies& replies) {
  drm_amdgpu_info compute{.query = AMDGPU_INFO_HW_IP_INFO};
  compute.query_hw_ip = {.type = AMDGPU_HW_IP_COMPUTE};
  drm_amdgpu_info prefetcher{.query = AMDGPU_INFO_FW_VERSION};
  prefetcher.query_fw = {.fw_type = AMDGPU_INFO_FW_GFX_PFP};
  int error = drm::query_version(kernel, replies.version);
  if (!error) error = query(kernel, {.query = AMDGPU_INFO_DEV_INFO}, replies.device);
  if (!error) error = query(kernel, {.query = AMDGPU_INFO_MEMORY}, replies.memory);
  if (!error) error = query(kernel, prefetcher, replies.prefetcher);
  return error ? error : query(kernel, compute, replies.compute);
}

const Gpu* match_gpu(const drm_amdgpu_info_device& device) {
  for (const Gpu& gpu : gpus()) {
    if (gpu.family == device.family && device.external_rev >= gpu.first_external_revision &&
        device.external_rev <= gpu.last_external_revision) {
      return &gpu;
    }
  }
  return nullptr;
}

bool has_uneven_l2(const drm_amdgpu_info_device& device) {
  const uint32_t back_ends = std::popcount(device.enabled_rb_pipes_mask);
  return std::popcount(device.num_tcc_blocks) > 1 && device.num_tcc_blocks != back_ends;
}

// Empty if there is none.
std::string find_obstacle(const Replies& replies) {
  constexpr uint64_t kWindowStart = uint64_t{kPointerHighWord} << 32;
  if (replies.version.major != kDrmMajor || replies.version.minor < kOldestDrmMinor) {
    return fmt::format("amdgpu has version {}.{}, but {}.{} or a later {}.x is needed",
                       replies.version.major, replies.version.minor, kDrmMajor, kOldestDrmMinor,
                       kDrmMajor);
  }
  if (!match_gpu(replies.device)) {
    return fmt::format("unknown AMD GPU: family {}, revision {:#x}", replies.device.family,
                       replies.device.external_rev);
  }
  if (!(replies.compute.available_rings & 1)) return "the GPU has no working compute ring";
  if (replies.device.high_va_offset != kWindowStart ||
      replies.device.high_va_max >> 32 <= kPointerHighWord) {
    return "the kernel offers no GPU addresses in the upper half";
  }
  return {};
}

}  // namespace

std::optional<DeviceInfo> query_device(drm::Kernel& kernel, std::string& refusal) {
  Replies replies;
  const int error = query_all(kernel, replies);
  refusal = error ? fmt::format("amdgpu does not describe the GPU: {}", std::strerror(-error))
                  : find_obstacle(replies);
  if (!refusal.empty()) return std::nullopt;
  return DeviceInfo{.gpu = match_gpu(replies.device),
                    .device_id = replies.device.device_id,
                    .integrated = (replies.device.ids_flags & AMDGPU_IDS_FLAGS_FUSION) != 0,
                    .shader_engines = replies.device.num_shader_engines,
                    .compute_units = replies.device.cu_active_number,
                    .render_backends = replies.device.num_rb_pipes,
                    .clock_khz = replies.device.gpu_counter_freq,
                    .prefetcher_firmware = replies.prefetcher.ver,
                    .has_uneven_l2 = has_uneven_l2(replies.device),
                    .vram_bytes = replies.memory.vram.total_heap_size,
                    .visible_vram_bytes = replies.memory.cpu_accessible_vram.total_heap_size,
                    .gtt_bytes = replies.memory.gtt.total_heap_size,
                    .address_end = replies.device.high_va_max};
}

}  // namespace scoria::amd
