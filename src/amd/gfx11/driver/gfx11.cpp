// RDNA3's waits, scratch memory and compute registers.
#include "amd/gfx11/driver/gfx11.h"

#include "amd/driver/flushes.h"
#include "amd/driver/initial_state.h"
#include "amd/driver/shaders.h"

namespace scoria::amd {
namespace gfx11 {
namespace {

constexpr uint32_t kThreadsPerEngineInTurn = 64;
constexpr uint32_t kScratchAddressUnit = 256;
// Without this rate, exports that are blended into one sample may conflict and hang.
constexpr uint32_t kSafeIntrinsicRate = 2;

Packets initial_compute_state(const DeviceInfo& info) {
  Packets packets = rdna_compute_state();
  packets.set(own::ComputeStaticThreadMgmtSe4::kAddress,
              std::array{units_of_engine(info, 4), units_of_engine(info, 5),
                         units_of_engine(info, 6), units_of_engine(info, 7)});
  packets.set_registers(own::ComputeDispatchInterleave{kThreadsPerEngineInTurn});
  return packets;
}

Packets flush(const CacheActions& actions, const Ring& /*ring*/) {
  if (actions.flush_render_targets) {
    return wait_for_event(pm4::Event::cache_flush_and_inv_ts, own::WaitStage::pfp,
                          rdna_cache_control(actions));
  }
  Packets packets = wait_for_shaders(actions);
  packets.append(flush_rdna_caches(actions));
  return packets;
}

// The hardware gives each wave its address, and counts the slots of one shader engine.
template <typename Size, typename Low, typename High>
Packets bind_scratch(const DeviceInfo& info, const ScratchSlots& slots) {
  const uint64_t base = slots.address / kScratchAddressUnit;
  Packets packets;
  packets.set_registers(
      Size{.waves = slots.waves / info.shader_engines, .wavesize = slots.granules(*info.gpu)});
  packets.set_registers(Low{low_word(base)}, High{high_word(base)});
  return packets;
}

}  // namespace

Packets wait_for_event(pm4::Event event, own::WaitStage stage, pm4::CacheControl caches) {
  Packets packets;
  packets.add(
      own::ReleaseMem{.event = event, .index = pm4::EventIndex::end_of_pipe, .pws_enable = true});
  packets.add(own::AcquireMem{.pws_stage = stage,
                              .pws_counter = own::WaitCounter::end_of_pipe,
                              .pws_enable2 = true,
                              .size = low_mask(57),
                              .pws_enable = true,
                              .caches = caches});
  return packets;
}

}  // namespace gfx11

const GenerationOps kGfx11Ops = {
    .traits = {.has_compute_rsrc3 = true,
               .can_tunnel = true,
               .can_omit_exports = true,
               .sends_distances_by_side_bus = true,
               .can_keep_polygons_together = true,
               .can_center_covered_centroid = true,
               .has_conservative_counts = true,
               .has_dual_quads = true,
               .constant_blend_factor =
                   static_cast<uint32_t>(pm4::gfx11::BlendFactor::constant_color),
               .single_sample_blend_control =
                   pm4::gfx11::DbShaderControl{.override_intrinsic_rate_enable = true,
                                               .override_intrinsic_rate = gfx11::kSafeIntrinsicRate}
                       .word(),
               .output_primitive_register = pm4::gfx11::VgtGsOutPrimType::kAddress,
               .vertex_user_data = pm4::SpiShaderUserDataGs::kAddress},
    .pack_buffer = gfx11::pack_buffer,
    .pack_image = gfx11::pack_image,
    .pack_sampler = gfx11::pack_sampler,
    .initial_compute_state = gfx11::initial_compute_state,
    .flush = gfx11::flush,
    .bind_dispatch_scratch = gfx11::bind_scratch<pm4::gfx11::ComputeTmpringSize,
                                                 pm4::gfx11::ComputeDispatchScratchBaseLo,
                                                 pm4::gfx11::ComputeDispatchScratchBaseHi>,
    .load_workgroup_count = load_workgroup_count,
    .dma_limit = 1 << 15,
    .initial_graphics_state = gfx11::initial_graphics_state,
    .bind_draw_scratch =
        gfx11::bind_scratch<pm4::gfx11::SpiTmpringSize, pm4::gfx11::SpiGfxScratchBaseLo,
                            pm4::gfx11::SpiGfxScratchBaseHi>,
    .bind_vertex_shader = gfx11::bind_vertex_shader,
    .attribute_ring_descriptor = gfx11::attribute_ring_descriptor,
    .restart_registers = gfx11::restart_registers,
    .bind_color_target = gfx11::bind_color_target,
    .bind_depth_target = gfx11::bind_depth_target,
    .write_sample_counts = gfx11::write_sample_counts,
    .color_block_resolves = false};

}  // namespace scoria::amd
