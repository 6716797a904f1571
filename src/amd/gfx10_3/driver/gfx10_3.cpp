// RDNA2's cache control and compute registers.
#include "amd/gfx10_3/driver/gfx10_3.h"

#include <algorithm>

#include "util/bits.h"

namespace scoria::amd {
namespace {

using namespace pm4;

constexpr uint32_t kCoherStartDelay = 0x20;
constexpr uint32_t kAcquirePollInterval = 10;
constexpr uint32_t kDmaAlignment = 32;  // Chunks of a long transfer keep the engine at full speed.
constexpr uint32_t kMaxDmaBytes = (1 << 26) - kDmaAlignment;
constexpr uint32_t kSimdsPerWgp = 4;

Packets initial_state(const DeviceInfo& info) {
  const auto units_of = [&](uint32_t engine) { return engine < info.shader_engines ? ~0U : 0U; };
  Packets packets;
  packets.set_registers(CpCoherStartDelay{.count = kCoherStartDelay});
  packets.set_registers(ComputePgmHi{.value = kPointerHighWord >> 8});
  packets.set(ComputeStaticThreadMgmtSe0::kAddress, std::array{units_of(0), units_of(1)});
  packets.set(ComputeStaticThreadMgmtSe2::kAddress, std::array{units_of(2), units_of(3)});
  packets.set(ComputeUserAccum::kAddress, std::array<uint32_t, ComputeUserAccum::kCount>{});
  packets.set(ComputeStart::kAddress, std::array<uint32_t, ComputeStart::kCount>{});
  packets.set_registers(ComputeDispatchTunnel{});
  packets.set_registers(ComputeTmpringSize{});
  return packets;
}

// Only an event at the end of the pipe tells when the targets' caches are written back.
void flush_render_targets(uint64_t fence, Packets& packets) {
  packets.write_word(fence, 0);
  packets.release(Event::cache_flush_and_inv_ts, fence, ReleaseData::value32, 1);
  packets.wait_for_word(fence, 1);
}

Packets flush(const CacheActions& actions, uint64_t fence) {
  Packets packets;
  if (actions.flush_render_targets) {
    flush_render_targets(fence, packets);
  } else if (actions.wait_for_draws) {
    packets.add(EventWrite{.event = Event::vs_partial_flush, .index = EventIndex::partial_flush});
    packets.add(EventWrite{.event = Event::ps_partial_flush, .index = EventIndex::partial_flush});
  }
  if (actions.wait_for_compute) {
    packets.add(EventWrite{.event = Event::cs_partial_flush, .index = EventIndex::partial_flush});
  }
  // The metadata cache goes with L2, and cannot be written back without being invalidated.
  const bool write_back = actions.write_back_l2 || actions.invalidate_l2;
  const CacheControl caches{.gli_inv = actions.invalidate_instructions
                                           ? InstructionCacheRange::all
                                           : InstructionCacheRange::none,
                            .glm_wb = write_back,
                            .glm_inv = write_back,
                            .glk_inv = actions.invalidate_shader_data,
                            .glv_inv = actions.invalidate_shader_data,
                            .gl1_inv = actions.invalidate_shader_data,
                            .gl2_inv = actions.invalidate_l2,
                            .gl2_wb = write_back};
  if (caches.word() != 0) {
    packets.add(
        AcquireMem{.size = low_mask(56), .poll_interval = kAcquirePollInterval, .caches = caches});
  }
  if (actions.stall_prefetch) packets.add(PfpSyncMe{});
  return packets;
}

ComputeResourceLimits resource_limits(const DeviceInfo& info, const ShaderConfig& config) {
  const auto& size = config.workgroup_size;
  const uint32_t waves = div_round_up(size[0] * size[1] * size[2], config.wave_size);
  const uint32_t units_per_engine = info.compute_units / std::max(info.shader_engines, 1U);
  // Workgroups of one wave start two at a time, and are spread over the SIMDs by force where the
  // compute units do not divide evenly.
  return {.simd_dest_cntl = waves % kSimdsPerWgp == 0,
          .force_simd_dist = waves == 1 && units_per_engine % kSimdsPerWgp != 0,
          .cu_group_count = waves == 1 ? 1U : 0U};
}

Packets bind_compute_shader(const DeviceInfo& info, uint64_t address, const ShaderConfig& config) {
  const ComputePgmRsrc1 rsrc1{.vgprs = gfx10_3::encoded_vgprs(config),
                              .float_mode = config.float_mode,
                              .dx10_clamp = true,
                              .wgp_mode = true,
                              .mem_ordered = true};
  const ComputePgmRsrc2 rsrc2{.scratch_en = config.scratch_bytes_per_lane != 0,
                              .user_sgpr = config.user_sgpr_count,
                              .tgid_x_en = config.needs_workgroup_id[0],
                              .tgid_y_en = config.needs_workgroup_id[1],
                              .tgid_z_en = config.needs_workgroup_id[2],
                              .tg_size_en = config.needs_workgroup_info,
                              .tidig_comp_cnt = config.local_id_dimensions - 1,
                              .lds_size = div_round_up(config.lds_bytes, kLdsGranuleBytes)};
  Packets packets;
  packets.set_registers(ComputePgmLo{.value = low_word(address / kProgramAlignment)});
  packets.set_registers(rsrc1, rsrc2);
  packets.set_registers(
      ComputePgmRsrc3{.shared_vgpr_cnt = config.shared_vgprs / pm4::kSharedVgprGranule});
  packets.set_registers(resource_limits(info, config));
  packets.set_registers(ComputeNumThread{.full = config.workgroup_size[0]},
                        ComputeNumThread{.full = config.workgroup_size[1]},
                        ComputeNumThread{.full = config.workgroup_size[2]});
  return packets;
}

}  // namespace

const GenerationOps kGfx103Ops = {.buffer_descriptor = gfx10_3::buffer_descriptor,
                                  .texel_buffer_descriptor = gfx10_3::texel_buffer_descriptor,
                                  .image_descriptor = gfx10_3::image_descriptor,
                                  .sampler_descriptor = gfx10_3::sampler_descriptor,
                                  .attribute_descriptor = gfx10_3::attribute_descriptor,
                                  .initial_state = initial_state,
                                  .flush = flush,
                                  .bind_compute_shader = bind_compute_shader,
                                  .max_dma_bytes = kMaxDmaBytes,
                                  .initial_graphics_state = gfx10_3::initial_graphics_state,
                                  .bind_vertex_shader = gfx10_3::bind_vertex_shader,
                                  .bind_pixel_shader = gfx10_3::bind_pixel_shader,
                                  .bind_color_target = gfx10_3::bind_color_target,
                                  .bind_depth_target = gfx10_3::bind_depth_target,
                                  .vertex_user_data = SpiShaderUserDataVs::kAddress};

}  // namespace scoria::amd
