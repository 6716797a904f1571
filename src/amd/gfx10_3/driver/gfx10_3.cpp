// RDNA2, whose descriptors and registers are those that shared code works in.
#include "amd/driver/flushes.h"
#include "amd/driver/initial_state.h"
#include "amd/driver/render_targets.h"
#include "amd/driver/shaders.h"

namespace scoria::amd {
namespace {

using namespace pm4;

constexpr uint32_t kCoherStartDelay = 0x20;

Packets initial_compute_state(const DeviceInfo& /*info*/) {
  Packets packets = rdna_compute_state();
  packets.set_registers(CpCoherStartDelay{.count = kCoherStartDelay});
  return packets;
}

Packets flush(const CacheActions& actions, const Ring& ring) {
  Packets packets = actions.flush_render_targets ? flush_targets_with_fence(kGfx103Ops, ring)
                                                 : wait_for_shaders(actions);
  packets.append(flush_rdna_caches(actions));
  return packets;
}

Packets initial_graphics_state(const DeviceInfo& /*info*/, uint64_t /*attribute_ring*/) {
  Packets packets;
  // The job before may have left the geometry engine in NGG mode.
  packets.add(EventWrite{.event = Event::vgt_flush});
  packets.append(rdna_graphics_state());
  packets.set_tracked(SpiShaderPgmRsrc3Ps{.cu_en = kAllUnits, .wave_limit = kNoWaveLimit},
                      kUnitMaskIndex);
  packets.set_tracked(SpiShaderPgmRsrc3Vs{.cu_en = kAllUnits, .wave_limit = kNoWaveLimit},
                      kUnitMaskIndex);
  packets.set_tracked(SpiShaderPgmRsrc4Vs{.cu_en = kAllUnits}, kUnitMaskIndex);
  packets.set_registers(SpiShaderLateAllocVs{});
  packets.set_registers(SpiShaderReqCtrlVs{});
  packets.set(SpiShaderUserAccumVs::kAddress, std::array<uint32_t, SpiShaderUserAccumVs::kCount>{});
  packets.set_registers(GeCntl{.prim_grp_size = 128, .vert_grp_size = 256});
  packets.set_registers(VgtVertexReuseBlockCntl{.vtx_reuse_depth = 14});
  packets.set_registers(DbDfsmControl{.punchout_mode = kPunchoutOff});
  return packets;
}

Packets restart_registers(const DeviceInfo& /*info*/, VkPrimitiveTopology /*topology*/,
                          bool restarts) {
  Packets packets;
  packets.add(EventWrite{.event = Event::sq_non_event});  // Or the change may reach earlier draws.
  packets.set_registers(GeMultiPrimIbResetEn{.reset_en = restarts});
  return packets;
}

Packets bind_color_target(uint32_t index, const vk::ImageViewDescription& view) {
  Packets packets;
  if (!view.layout) {
    packets.set_element(index, CbColorInfo{});
    return packets;
  }
  ColorTarget target(view);
  target.attrib3.fmask_sw_mode = static_cast<uint32_t>(SwizzleMode::z_64kb_x);
  target.attrib3.cmask_pipe_aligned = true;
  target.attrib3.resource_level = 1;
  packets.set_element(index, CbColorBase{target.surface.base()});
  packets.set_element(index, CbColorBaseExt{target.surface.high_base()});
  // Without a mask of samples, its address must be that of the colours.
  packets.set_element(index, CbColorFmask{target.surface.base()});
  packets.set_element(index, CbColorFmaskBaseExt{target.surface.high_base()});
  packets.set_element(index, target.view, target.info, target.attrib);
  packets.set_element(index, target.attrib2);
  packets.set_element(index, target.attrib3);
  return packets;
}

Packets bind_depth_target(const DeviceInfo& /*info*/, const vk::ImageViewDescription& view) {
  Packets packets;
  if (!view.layout) {
    packets.set_registers(DbZInfo{}, DbStencilInfo{});
    return packets;
  }
  packets.set_registers(DbDepthInfo{.resource_level = 1});
  packets.append(rdna_depth_registers(DepthTarget(view)));
  return packets;
}

}  // namespace

const GenerationOps kGfx103Ops = {
    .traits = {.has_compute_rsrc3 = true,
               .can_tunnel = true,
               .can_omit_exports = true,
               .sends_distances_by_side_bus = true,
               .can_keep_polygons_together = true,
               .can_center_covered_centroid = true,
               .has_conservative_counts = true,
               .has_dual_quads = true,
               .must_disable_counting = true,
               .constant_blend_factor = static_cast<uint32_t>(BlendFactor::constant_color),
               .output_primitive_register = VgtGsOutPrimType::kAddress,
               .vertex_user_data = SpiShaderUserDataVs::kAddress},
    .pack_buffer = [](const BufferDescriptor& descriptor) { return descriptor.pack(); },
    .pack_image = [](const ImageDescriptor& descriptor, uint32_t) { return descriptor.pack(); },
    .pack_sampler = [](const SamplerDescriptor& descriptor) { return descriptor.pack(); },
    .initial_compute_state = initial_compute_state,
    .flush = flush,
    .bind_dispatch_scratch = dispatch_scratch_size,
    .load_workgroup_count = load_workgroup_count,
    .dma_limit = 1 << 26,
    .initial_graphics_state = initial_graphics_state,
    .bind_draw_scratch = draw_scratch_size,
    .bind_vertex_shader = bind_legacy_vertex_shader,
    .restart_registers = restart_registers,
    .bind_color_target = bind_color_target,
    .bind_depth_target = bind_depth_target,
    .write_sample_counts = write_zpass_counts,
    .color_block_resolves = true};

}  // namespace scoria::amd
