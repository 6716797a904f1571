// Vega's state that no draw changes, its work distributor, and its render targets.
#include "amd/driver/initial_state.h"
#include "amd/driver/render_targets.h"
#include "amd/gfx9/driver/gfx9.h"

namespace scoria::amd::gfx9 {
namespace {

constexpr uint32_t kLargestExtent = 16384;
constexpr uint32_t kPrimitivesPerGroup = 128;
// The index of SET_UCONFIG_REG_INDEX that has the command processor track IA_MULTI_VGT_PARAM.
constexpr uint32_t kDistributionIndex = 4;
constexpr uint32_t kEnginesOfTwoAssemblers = 4;

// A draw that cannot be cut at any primitive must go to one input assembler whole. Any other must
// change assemblers between instances. A strip that restarts hangs unless waves may be partial.
own::IaMultiVgtParam distribution(const DeviceInfo& info, VkPrimitiveTopology topology,
                                  bool restarts) {
  const bool is_line_strip = topology == VK_PRIMITIVE_TOPOLOGY_LINE_STRIP;
  const bool is_strip = is_line_strip || topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
  const bool can_cut_at_restarts = is_line_strip || topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  const bool stays_whole = info.shader_engines < kEnginesOfTwoAssemblers ||
                           topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN ||
                           (restarts && !can_cut_at_restarts);
  return {.primgroup_size = kPrimitivesPerGroup - 1,
          .partial_vs_wave_on = restarts && is_strip,
          .switch_on_eoi = !stays_whole,
          .wd_switch_on_eop = stays_whole,
          .en_inst_opt_basic = true,
          .en_inst_opt_adv = true};
}

// Without a mask of samples, its mode must be the depth order in tiles like those of the colours.
uint32_t sample_mask_mode(pm4::SwizzleMode mode) {
  constexpr uint32_t kOrderBits = 3;
  return static_cast<uint32_t>(mode) & ~kOrderBits;
}

}  // namespace

Packets initial_graphics_state(const DeviceInfo& /*info*/, uint64_t /*attribute_ring*/) {
  Packets packets;
  packets.set_registers(own::SpiShaderPgmRsrc3Ps{.cu_en = kAllUnits, .wave_limit = kNoWaveLimit});
  packets.set_registers(own::SpiShaderPgmRsrc3Vs{.cu_en = kAllUnits, .wave_limit = kNoWaveLimit},
                        own::SpiShaderLateAllocVs{});
  packets.set_registers(own::GeMaxVtxIndx{UINT32_MAX});
  packets.set_registers(own::VgtInstanceStepRate0{1});
  packets.set_registers(own::VgtVertexReuseBlockCntl{.vtx_reuse_depth = 30});
  // CLEAR_STATE leaves this scissor wrong.
  packets.set_registers(own::PaScGenericScissorTl{.window_offset_disable = true},
                        own::PaScGenericScissorBr{.x = kLargestExtent, .y = kLargestExtent});
  packets.set_registers(own::PaScBinnerCntl0{.binning_mode = pm4::BinningMode::off_legacy,
                                             .disable_start_of_prim = true});
  packets.set_registers(own::DbDfsmControl{.punchout_mode = kPunchoutOff});
  packets.set_registers(own::DbRenderOverride2{});
  return packets;
}

Packets restart_registers(const DeviceInfo& info, VkPrimitiveTopology topology, bool restarts) {
  Packets packets;
  packets.set_tracked(distribution(info, topology, restarts), kDistributionIndex);
  packets.set_registers(own::GeMultiPrimIbResetEn{.reset_en = restarts});
  return packets;
}

Packets bind_color_target(uint32_t index, const vk::ImageViewDescription& view) {
  Packets packets;
  if (!view.layout) {
    packets.set_element(index, own::CbColorInfo{});
    return packets;
  }
  const ColorTarget target(view);
  const SurfaceView& surface = target.surface;
  packets.set_element(index, own::CbColorBase{surface.base()},
                      own::CbColorBaseExt{surface.high_base()}, target.attrib2,
                      own::CbColorView{.slice_start = target.view.slice_start,
                                       .slice_max = target.view.slice_max,
                                       .mip_level = target.view.mip_level},
                      target.info,
                      own::CbColorAttrib{.mip0_depth = target.attrib3.mip0_depth,
                                         .num_samples = target.attrib.num_samples,
                                         .num_fragments = target.attrib.num_fragments,
                                         .force_dst_alpha_1 = target.attrib.force_dst_alpha_1,
                                         .color_sw_mode = surface.mode,
                                         .fmask_sw_mode = sample_mask_mode(surface.mode),
                                         .resource_type = std::max(target.attrib3.resource_type,
                                                                   pm4::ResourceType::d2),
                                         .rb_aligned = true,
                                         .pipe_aligned = true});
  // That mask's address must be that of the colours.
  packets.set_element(index, own::CbColorFmask{surface.base()},
                      own::CbColorFmaskBaseExt{surface.high_base()});
  packets.set_element(index, own::CbMrtEpitch{surface.chain_pitch - 1});
  return packets;
}

Packets bind_depth_target(const DeviceInfo& /*info*/, const vk::ImageViewDescription& view) {
  Packets packets;
  if (!view.layout) {
    packets.set_registers(own::DbZInfo{}, own::DbStencilInfo{});
    return packets;
  }
  const DepthTarget target(view);
  const SurfaceView& depth = target.depth;
  const SurfaceView& stencil = target.stencil;
  packets.set_registers(target.view);
  packets.set_registers(target.size);
  packets.set(own::DbZInfo::kAddress, std::array{target.z_info.word(), target.stencil_info.word()});
  packets.set_registers(
      own::DbZReadBase{depth.base()}, own::DbZReadBaseHi{depth.high_base()},
      own::DbStencilReadBase{stencil.base()}, own::DbStencilReadBaseHi{stencil.high_base()},
      own::DbZWriteBase{depth.base()}, own::DbZWriteBaseHi{depth.high_base()},
      own::DbStencilWriteBase{stencil.base()}, own::DbStencilWriteBaseHi{stencil.high_base()});
  packets.set_registers(own::DbZInfo2{depth.chain_pitch - 1},
                        own::DbStencilInfo2{stencil.chain_pitch - 1});
  return packets;
}

}  // namespace scoria::amd::gfx9
