// AMDGPU_INFO: how the kernel describes the GPU.
#include "sim/amd/command_processor.h"
#include "sim/drm/amdgpu/device.h"
#include "util/bits.h"

namespace scoria::sim::amd {
namespace {

constexpr uint32_t kAddressConfigRegister = 0x263e;  // GB_ADDR_CONFIG, in dwords.

// What the GPU table does not say, since no driver needs to know it beforehand.
struct GenerationInfo {
  uint32_t major;
  uint32_t minor;
  uint32_t arrays_per_engine;
  uint32_t vram_type;
  uint32_t firmware_feature;
  uint32_t me_version;
  uint32_t pfp_version;
  uint32_t mec_version;
};

constexpr GenerationInfo kGenerations[scoria::amd::kGenerationCount] = {
    {.major = 10,
     .minor = 3,
     .arrays_per_engine = 2,
     .vram_type = AMDGPU_VRAM_TYPE_GDDR6,
     .firmware_feature = 42,
     .me_version = 64,
     .pfp_version = 95,
     .mec_version = 104},
    {.major = 9,
     .minor = 0,
     .arrays_per_engine = 1,
     .vram_type = AMDGPU_VRAM_TYPE_HBM,
     .firmware_feature = 53,
     .me_version = 166,
     .pfp_version = 194,
     .mec_version = 33236},
    {.major = 11,
     .minor = 0,
     .arrays_per_engine = 2,
     .vram_type = AMDGPU_VRAM_TYPE_GDDR6,
     .firmware_feature = 29,
     .me_version = 1486,
     .pfp_version = 1525,
     .mec_version = 494},
};

const GenerationInfo& generation_of(const Gpu& gpu) {
  return kGenerations[static_cast<size_t>(gpu.generation)];
}

// drm_amdgpu_info_hw_ip, whose last field is padding in older headers.
struct RingInfo {
  uint32_t major;
  uint32_t minor;
  uint64_t capabilities;
  uint32_t start_alignment;
  uint32_t size_alignment;
  uint32_t available_rings;
  uint32_t discovery_version;
};

RingInfo describe_rings(const Gpu& gpu, uint32_t type, uint32_t instance) {
  if (type >= AMDGPU_HW_IP_NUM || instance != 0) refuse_quietly(EINVAL);
  if (ring_count(type) == 0) return {};
  const GenerationInfo& generation = generation_of(gpu);
  return {.major = generation.major,
          .start_alignment = kCommandAlignment,
          .size_alignment = kCommandAlignment,
          .available_rings = low_word(low_mask(ring_count(type))),
          .discovery_version = generation.major << 16 | generation.minor << 8};
}

drm_amdgpu_info_firmware describe_firmware(const Gpu& gpu, uint32_t type) {
  const GenerationInfo& generation = generation_of(gpu);
  switch (type) {
    case AMDGPU_INFO_FW_GFX_ME:
      return {generation.me_version, generation.firmware_feature};
    case AMDGPU_INFO_FW_GFX_PFP:
      return {generation.pfp_version, generation.firmware_feature};
    case AMDGPU_INFO_FW_GFX_MEC:
      return {generation.mec_version, generation.firmware_feature};
    default:
      return {};
  }
}

void describe_shader_core(const Gpu& gpu, drm_amdgpu_info_device& info) {
  const uint32_t arrays = generation_of(gpu).arrays_per_engine;
  info.num_shader_engines = gpu.shader_engines;
  info.num_shader_arrays_per_engine = arrays;
  info.cu_active_number = gpu.compute_units;
  info.num_cu_per_sh = gpu.compute_units / gpu.shader_engines / arrays;
  // The table has four rows, and further engines take its next columns.
  const size_t rows = std::size(info.cu_bitmap);
  for (uint32_t engine = 0; engine < gpu.shader_engines; ++engine) {
    std::fill_n(&info.cu_bitmap[engine % rows][engine / rows * arrays], arrays,
                low_mask(info.num_cu_per_sh));
  }
  info.wave_front_size = gpu.can.has_wave32 ? 32 : 64;
  info.num_shader_visible_vgprs = 64 / info.wave_front_size * gpu.wave64_vgprs_per_simd;
  info.num_rb_pipes = gpu.shader_engines * kRenderBackendsPerEngine;
  info.enabled_rb_pipes_mask = low_mask(info.num_rb_pipes);
  info.num_hw_gfx_contexts = 8;
  info.gc_double_offchip_lds_buf = 1;
  info.gs_vgt_table_depth = 32;
  info.gs_prim_buffer_depth = 1792;
  info.max_gs_waves_per_vgt = 32;
}

drm_amdgpu_info_device describe_device(const Gpu& gpu) {
  drm_amdgpu_info_device info = {};
  info.device_id = gpu.device_id;
  info.family = gpu.family;
  info.chip_rev = 1;
  info.external_rev = gpu.first_external_revision + info.chip_rev;
  info.pci_rev = kPciRevision;
  info.gpu_counter_freq = kCounterKilohertz;
  info.max_engine_clock = 2'000'000;
  info.max_memory_clock = 1'000'000;
  info.vram_type = generation_of(gpu).vram_type;
  info.vram_bit_width = 256;
  info.num_tcc_blocks = gpu.l2_blocks;
  info.virtual_address_offset = kReservedAddresses;
  info.virtual_address_max = kLowHalfEnd;
  info.high_va_offset = kHighHalfBegin;
  info.high_va_max = kHighHalfEnd;
  info.virtual_address_alignment = kPageSize;
  info.gart_page_size = kPageSize;
  info.pte_fragment_size = 2 << 20;
  describe_shader_core(gpu, info);
  return info;
}

drm_amdgpu_heap_info describe_heap(uint64_t size, uint64_t used) {
  return {size, size, used, size / 4 * 3};
}

// The caller's struct may be of another version than ours. What it has more is left as it was.
template <typename T>
void answer(const drm_amdgpu_info& request, const T& value) {
  const std::span<std::byte> out =
      user_array<std::byte>(request.return_pointer, request.return_size);
  std::memcpy(out.data(), &value, std::min(out.size(), sizeof value));
}

}  // namespace

void AmdgpuDevice::get_info(drm_amdgpu_info& argument) {
  if (argument.return_size == 0 || argument.return_pointer == 0) {
    refuse(EINVAL, "there is no room for the answer");
  }
  const drm_amdgpu_heap_info vram = describe_heap(kVramBytes, usage_->vram);
  const drm_amdgpu_heap_info gtt = describe_heap(kGttBytes, usage_->gtt);
  const auto& ip = argument.query_hw_ip;
  switch (argument.query) {
    case AMDGPU_INFO_ACCEL_WORKING:
      return answer(argument, uint32_t{1});
    case AMDGPU_INFO_DEV_INFO:
      return answer(argument, describe_device(gpu_));
    case AMDGPU_INFO_HW_IP_INFO:
      return answer(argument, describe_rings(gpu_, ip.type, ip.ip_instance));
    case AMDGPU_INFO_HW_IP_COUNT:
      return answer(argument, std::min(ring_count(ip.type), 1U));
    case AMDGPU_INFO_FW_VERSION:
      return answer(argument, describe_firmware(gpu_, argument.query_fw.fw_type));
    case AMDGPU_INFO_TIMESTAMP:
      return answer(argument, read_counter());
    case AMDGPU_INFO_MEMORY:
      return answer(argument, drm_amdgpu_memory_info{vram, vram, gtt});
    case AMDGPU_INFO_VRAM_GTT:
      return answer(argument, drm_amdgpu_info_vram_gtt{kVramBytes, kVramBytes, kGttBytes});
    case AMDGPU_INFO_VRAM_USAGE:
    case AMDGPU_INFO_VIS_VRAM_USAGE:
      return answer(argument, vram.heap_usage);
    case AMDGPU_INFO_GTT_USAGE:
      return answer(argument, gtt.heap_usage);
    case AMDGPU_INFO_GDS_CONFIG:
      return answer(argument, drm_amdgpu_info_gds{});
    case AMDGPU_INFO_READ_MMR_REG:
      if (argument.read_mmr_reg.dword_offset != kAddressConfigRegister ||
          argument.read_mmr_reg.count != 1) {
        refuse(EFAULT, "register {:#x} cannot be read", argument.read_mmr_reg.dword_offset);
      }
      return answer(argument, gpu_.address_config);
    default:
      refuse_quietly(EINVAL);  // Drivers probe for the newer queries.
  }
}

}  // namespace scoria::sim::amd
