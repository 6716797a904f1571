// RDNA2's vertex and pixel shaders, and the state that no draw changes.
//
// The vertex shader runs in the legacy stage, not as NGG. It needs no code for primitives or waves,
// and is the same as on GFX9.
#include <algorithm>

#include "amd/gfx10_3/driver/gfx10_3.h"

namespace scoria::amd::gfx10_3 {
namespace {

using namespace pm4;

constexpr uint32_t kAllUnits = 0xffff;
constexpr uint32_t kNoWaveLimit = 0x3f;
// The index of SET_SH_REG_INDEX that leaves out the compute units which the kernel reserves.
constexpr uint32_t kUnitMaskIndex = 3;
constexpr uint32_t kInstanceIdVgpr = 3;
constexpr uint32_t kLargestExtent = 16384;
constexpr uint32_t kAllViewportTransforms = 0x3f;
constexpr uint32_t kRoundToEven = 2;
constexpr uint32_t kSnapToEightBits = 5;
constexpr uint32_t kPunchoutOff = 2;

void add_shader_defaults(Packets& packets) {
  packets.set_tracked(SpiShaderPgmRsrc3Ps{.cu_en = kAllUnits, .wave_limit = kNoWaveLimit},
                      kUnitMaskIndex);
  packets.set_tracked(SpiShaderPgmRsrc4Ps{.cu_en = kAllUnits}, kUnitMaskIndex);
  packets.set_tracked(SpiShaderPgmRsrc3Vs{.cu_en = kAllUnits, .wave_limit = kNoWaveLimit},
                      kUnitMaskIndex);
  packets.set_tracked(SpiShaderPgmRsrc4Vs{.cu_en = kAllUnits}, kUnitMaskIndex);
  packets.set_registers(SpiShaderLateAllocVs{});
  packets.set_registers(
      SpiShaderReqCtrlPs{.soft_grouping_en = true, .number_of_requests_per_cu = 3});
  packets.set_registers(SpiShaderReqCtrlVs{});
  packets.set(SpiShaderUserAccumPs::kAddress, std::array<uint32_t, SpiShaderUserAccumPs::kCount>{});
  packets.set(SpiShaderUserAccumVs::kAddress, std::array<uint32_t, SpiShaderUserAccumVs::kCount>{});
  packets.set_registers(SpiInterpControl0{.flat_shade_ena = true,
                                          .pnt_sprite_ena = true,
                                          .sprite_x = SpriteCoordinate::s,
                                          .sprite_y = SpriteCoordinate::t,
                                          .sprite_z = SpriteCoordinate::zero,
                                          .sprite_w = SpriteCoordinate::one});
}

void add_geometry_defaults(Packets& packets) {
  // The job before may have left the geometry engine in NGG mode.
  packets.add(EventWrite{.event = Event::vgt_flush});
  packets.set_registers(GeCntl{.prim_grp_size = 128, .vert_grp_size = 256});
  packets.set_registers(GePcAlloc{});
  packets.set_registers(GeMinVtxIndx{}, GeIndxOffset{});
  packets.set_registers(GeMaxVtxIndx{UINT32_MAX}, VgtInstanceBaseId{});
  packets.set_registers(GeStereoCntl{});
  packets.set_registers(GeUserVgprEn{});
  packets.set_registers(VgtMultiPrimIbResetIndx{UINT32_MAX});
  packets.set_registers(VgtVertexReuseBlockCntl{.vtx_reuse_depth = 14});
  packets.set_registers(PaClVteCntl{.transforms = kAllViewportTransforms, .vtx_w0_fmt = true});
}

void add_pixel_defaults(Packets& packets) {
  packets.set_registers(
      PaSuVtxCntl{.pix_center = true, .round_mode = kRoundToEven, .quant_mode = kSnapToEightBits});
  packets.set_registers(PaSuSmallPrimFilterCntl{.small_prim_filter_enable = true});
  packets.set_registers(PaScScreenScissorTl{},
                        PaScScreenScissorBr{.x = kLargestExtent, .y = kLargestExtent});
  packets.set_registers(PaScLineCntl{});
  packets.set_registers(PaScBinnerCntl0{.binning_mode = BinningMode::off,
                                        .bin_size_x_extend = 2,
                                        .bin_size_y_extend = 1,
                                        .disable_start_of_prim = true,
                                        .flush_on_binning_transition = true});
  packets.set_registers(PaScConservativeRasterizationCntl{.null_squad_aa_mask_enable = true});
  packets.set_registers(DbDfsmControl{.punchout_mode = kPunchoutOff});
  packets.set_registers(DbRenderOverride{.force_hiz_enable = Force::disable,
                                         .force_his_enable0 = Force::disable,
                                         .force_his_enable1 = Force::disable},
                        DbRenderOverride2{.centroid_computation_mode = 1});
}

void add_vertex_outputs(const VertexConfig& config, Packets& packets) {
  const auto format_of = [&](uint32_t position) {
    return position < config.positions() ? PositionFormat::four_components : PositionFormat::none;
  };
  const uint32_t distances = config.clip_distances + config.cull_distances;
  packets.set_registers(
      SpiVsOutConfig{.vs_export_count = std::max<uint32_t>(config.parameters, 1) - 1,
                     .no_pc_export = config.parameters == 0});
  packets.set_registers(SpiShaderPosFormat{format_of(0), format_of(1), format_of(2), format_of(3)});
  // What is clipped entirely may as well be culled.
  packets.set_registers(PaClVsOutCntl{.clip_dist_ena = low_word(low_mask(config.clip_distances)),
                                      .cull_dist_ena = low_word(low_mask(distances)),
                                      .use_vtx_point_size = config.exports_point_size,
                                      .vs_out_misc_vec_ena = config.exports_point_size,
                                      .vs_out_ccdist0_vec_ena = distances > 0,
                                      .vs_out_ccdist1_vec_ena = distances > 4,
                                      .vs_out_misc_side_bus_ena = config.positions() > 1});
}

void add_pixel_inputs(const ShaderConfig& config, Packets& packets) {
  const PixelConfig& pixel = config.pixel;
  std::array<uint32_t, SpiPsInputCntl::kCount> attributes = {};
  for (uint32_t index = 0; index < pixel.attributes; ++index) {
    const bool is_flat = pixel.flat_attributes >> index & 1;
    attributes[index] = SpiPsInputCntl{.parameter = index, .flat_shade = is_flat}.word();
  }
  if (pixel.needs_point_coord) {
    attributes[pixel.attributes - 1] =
        SpiPsInputCntl{.use_default = true, .pt_sprite_tex = true}.word();
  }
  if (pixel.attributes != 0) {
    packets.set(SpiPsInputCntl::kAddress, std::span(attributes).first(pixel.attributes));
  }
  packets.set(SpiPsInputEna::kAddress, std::array{pixel.inputs, pixel.inputs});
  // With the optimisation, the shader would have to take the centre for a covered pixel's centroid.
  packets.set_registers(SpiPsInControl{.num_interp = pixel.attributes,
                                       .bc_optimize_disable = true,
                                       .ps_w32_en = config.wave_size == 32});
}

uint32_t component_mask(ExportFormat format) {
  if (format == ExportFormat::r32) return 0b1;
  return format == ExportFormat::gr32 ? 0b11 : 0b1111;
}

void add_pixel_outputs(const PixelConfig& pixel, Packets& packets) {
  uint32_t formats = 0;  // Without gaps.
  uint32_t masks = 0;
  for (unsigned target = kMaxColorTargets; target-- > 0;) {
    const uint32_t format = pixel.color_formats[target];
    if (format == 0) continue;
    formats = formats << 4 | format;
    masks |= component_mask(static_cast<ExportFormat>(format)) << target * 4;
  }
  ExportFormat depth = pixel.exports_depth ? ExportFormat::r32 : ExportFormat::zero;
  if (pixel.exports_sample_mask) depth = ExportFormat::abgr32;
  // The mask of a null export counts only if some export has room.
  if (pixel.kills && formats == 0 && depth == ExportFormat::zero) {
    formats = static_cast<uint32_t>(ExportFormat::r32);
  }
  packets.set_registers(SpiShaderZFormat{depth}, SpiShaderColFormat{formats});
  packets.set_registers(CbShaderMask{masks});

  const bool runs_before_tests = pixel.writes_memory && !pixel.early_tests;
  packets.set_registers(
      DbShaderControl{.z_export_enable = pixel.exports_depth,
                      .z_order = runs_before_tests ? DepthOrder::late : DepthOrder::early_then_late,
                      .kill_enable = pixel.kills,
                      .mask_export_enable = pixel.exports_sample_mask,
                      .exec_on_hier_fail = runs_before_tests,
                      .exec_on_noop = pixel.writes_memory,
                      .depth_before_shader = pixel.early_tests,
                      .dual_quad_disable = true});
}

}  // namespace

Packets initial_graphics_state() {
  Packets packets;
  packets.add(ContextControl{.update_load = true, .update_shadow = true});
  packets.add(ClearState{});
  add_shader_defaults(packets);
  add_geometry_defaults(packets);
  add_pixel_defaults(packets);
  return packets;
}

Packets bind_vertex_shader(uint64_t address, const ShaderConfig& config) {
  Packets packets;
  packets.set_registers(
      SpiShaderPgmLoVs{low_word(address / kProgramAlignment)},
      SpiShaderPgmHiVs{high_word(address / kProgramAlignment)},
      SpiShaderPgmRsrc1Vs{.vgprs = encoded_vgprs(config),
                          .float_mode = config.float_mode,
                          .dx10_clamp = true,
                          .vgpr_comp_cnt = config.vertex.needs_instance_id ? kInstanceIdVgpr : 0,
                          .mem_ordered = true},
      SpiShaderPgmRsrc2Vs{.scratch_en = config.scratch_bytes_per_lane != 0,
                          .user_sgpr = config.user_sgpr_count,
                          .shared_vgpr_cnt = config.shared_vgprs / kSharedVgprGranule});
  packets.set_registers(
      VgtShaderStagesEn{.max_primgrp_in_wave = 2, .vs_w32_en = config.wave_size == 32});
  add_vertex_outputs(config.vertex, packets);
  return packets;
}

Packets bind_pixel_shader(uint64_t address, const ShaderConfig& config) {
  Packets packets;
  packets.set_registers(
      SpiShaderPgmLoPs{low_word(address / kProgramAlignment)},
      SpiShaderPgmHiPs{high_word(address / kProgramAlignment)},
      SpiShaderPgmRsrc1Ps{.vgprs = encoded_vgprs(config),
                          .float_mode = config.float_mode,
                          .dx10_clamp = true,
                          .mem_ordered = true},
      SpiShaderPgmRsrc2Ps{.scratch_en = config.scratch_bytes_per_lane != 0,
                          .user_sgpr = config.user_sgpr_count,
                          .shared_vgpr_cnt = config.shared_vgprs / kSharedVgprGranule});
  add_pixel_inputs(config, packets);
  add_pixel_outputs(config.pixel, packets);
  return packets;
}

}  // namespace scoria::amd::gfx10_3
