#include "amd/winsys/amdgpu_info.h"

#include <amdgpu_drm.h>

#include <bit>
#include <cstring>

#include "amd/hw/pm4/pm4.h"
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
  drm_amdgpu_info_hw_ip graphics = {};
  drm_amdgpu_info_hw_ip compute = {};
  drm_amdgpu_info_firmware prefetcher = {};
};

template <typename Reply>
int query(drm::Kernel& kernel, drm_amdgpu_info request, Reply& reply) {
  request.return_pointer = drm::user_pointer(&reply);
  request.return_size = sizeof(reply);
  return drm::call(kernel, DRM_IOCTL_AMDGPU_INFO, &request);
}

int query_rings(drm::Kernel& kernel, uint32_t type, drm_amdgpu_info_hw_ip& reply) {
  drm_amdgpu_info request{.query = AMDGPU_INFO_HW_IP_INFO};
  request.query_hw_ip = {.type = type};
  return query(kernel, request, reply);
}

int query_all(drm::Kernel& kernel, Replies& replies) {
  drm_amdgpu_info prefetcher{.query = AMDGPU_INFO_FW_VERSION};
  prefetcher.query_fw = {.fw_type = AMDGPU_INFO_FW_GFX_PFP};
  int error = drm::query_version(kernel, replies.version);
  if (!error) error = query(kernel, {.query = AMDGPU_INFO_DEV_INFO}, replies.device);
  if (!error) error = query(kernel, {.query = AMDGPU_INFO_MEMORY}, replies.memory);
  if (!error) error = query(kernel, prefetcher, replies.prefetcher);
  if (!error) error = query_rings(kernel, AMDGPU_HW_IP_GFX, replies.graphics);
  return error ? error : query_rings(kernel, AMDGPU_HW_IP_COMPUTE, replies.compute);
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

// Each of these gives an empty string if there is no obstacle.

std::string find_ring_obstacle(const drm_amdgpu_info_hw_ip& rings, std::string_view kind) {
  constexpr uint32_t kStartAlignment = 256;  // Of all command memory.
  constexpr uint32_t kSizeAlignment = pm4::kIndirectBufferAlignmentDwords * sizeof(uint32_t);
  if (!(rings.available_rings & 1)) return fmt::format("the GPU has no working {} ring", kind);
  if (rings.ib_start_alignment > kStartAlignment || rings.ib_size_alignment > kSizeAlignment) {
    return fmt::format("the {} ring wants its commands aligned to {} bytes and padded to {}", kind,
                       rings.ib_start_alignment, rings.ib_size_alignment);
  }
  return {};
}

// A reply that is shorter than our struct leaves zeros, and the driver divides by some of these.
std::string find_gap(const Replies& replies) {
  const std::pair<uint64_t, std::string_view> needed[] = {
      {replies.device.num_shader_engines, "shader engines"},
      {replies.device.cu_active_number, "compute units"},
      {replies.device.num_rb_pipes, "render back ends"},
      {replies.device.gpu_counter_freq, "clock for timestamps"},
      {replies.memory.vram.total_heap_size, "VRAM"},
      {replies.memory.cpu_accessible_vram.total_heap_size, "VRAM that the host can map"},
      {replies.memory.gtt.total_heap_size, "GTT memory"}};
  for (const auto& [value, name] : needed) {
    if (value == 0) return fmt::format("amdgpu reports no {}", name);
  }
  return {};
}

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
  std::string obstacle = find_ring_obstacle(replies.compute, "compute");
  if (obstacle.empty()) obstacle = find_ring_obstacle(replies.graphics, "graphics");
  if (!obstacle.empty()) return obstacle;
  if (replies.device.high_va_offset != kWindowStart ||
      replies.device.high_va_max >> 32 <= kPointerHighWord) {
    return "the kernel offers no GPU addresses in the upper half";
  }
  return find_gap(replies);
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
