#include "amd/driver/shaders.h"

#include "util/bits.h"

namespace scoria::amd {
namespace {

using namespace pm4;

constexpr uint32_t kSimdsPerGroup = 4;  // Of a workgroup processor, or a compute unit without one.
constexpr uint32_t kSgprGranule = 8;

uint32_t encoded_sgprs(const Gpu& gpu, const ShaderConfig& config) {
  return gpu.can.allocates_sgprs ? (std::max(config.sgprs, 1U) - 1) / kSgprGranule : 0;
}

ComputeResourceLimits resource_limits(const DeviceInfo& info, const ShaderConfig& config) {
  const Gpu& gpu = *info.gpu;
  const auto& size = config.workgroup_size;
  const uint32_t waves = div_round_up(size[0] * size[1] * size[2], config.wave_size);
  const uint32_t units_per_engine = info.compute_units / std::max(info.shader_engines, 1U);
  const uint32_t all_waves =
      gpu.compute_units / gpu.shader_engines * kSimdsPerGroup * gpu.max_waves_per_simd;
  // Workgroups of one wave start two at a time, and are spread over the SIMDs by force where the
  // compute units do not divide evenly.
  return {.waves_per_sh = ops_for(gpu).traits.needs_wave_limit ? all_waves : 0,
          .simd_dest_cntl = waves % kSimdsPerGroup == 0,
          .force_simd_dist = waves == 1 && units_per_engine % kSimdsPerGroup != 0,
          .cu_group_count = waves == 1 && gpu.can.has_workgroup_processors ? 1U : 0U};
}

// Where a shader has both, the hardware may leave it to take the centre for the centroid of covered
// pixels, which ours do not.
bool may_skip_centroid(const PixelConfig& pixel) {
  const PixelInputs inputs = PixelInputs::from_word(pixel.inputs);
  return (inputs.persp_center && inputs.persp_centroid) ||
         (inputs.linear_center && inputs.linear_centroid);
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
  packets.set_registers(SpiPsInControl{.num_interp = pixel.attributes,
                                       .bc_optimize_disable = may_skip_centroid(pixel),
                                       .ps_w32_en = config.wave_size == 32});
}

uint32_t component_mask(ExportFormat format) {
  if (format == ExportFormat::r32) return 0b1;
  return format == ExportFormat::gr32 ? 0b11 : 0b1111;
}

void add_pixel_outputs(const RegisterTraits& traits, const PixelConfig& pixel, Packets& packets) {
  uint32_t formats = 0;  // Without gaps.
  uint32_t masks = 0;
  for (unsigned target = kMaxColorTargets; target-- > 0;) {
    const uint32_t format = pixel.color_formats[target];
    if (format == 0) continue;
    formats = formats << 4 | format;
    masks |= component_mask(static_cast<ExportFormat>(format)) << target * 4;
  }
  ExportFormat depth = pixel.exports_depth ? ExportFormat::r32 : ExportFormat::zero;
  if (pixel.exports_sample_mask || pixel.exports_coverage_alpha) depth = ExportFormat::abgr32;
  // The mask of a null export counts only if some export has room.
  const bool has_null_export = pixel.kills || !traits.can_omit_exports;
  if (has_null_export && formats == 0 && depth == ExportFormat::zero) {
    formats = static_cast<uint32_t>(ExportFormat::r32);
  }
  packets.set_registers(SpiShaderZFormat{depth}, SpiShaderColFormat{formats});
  packets.set_registers(CbShaderMask{masks});
}

}  // namespace

Packets bind_compute_shader(const DeviceInfo& info, uint64_t address, const ShaderConfig& config) {
  const Gpu& gpu = *info.gpu;
  const ComputePgmRsrc1 rsrc1{.vgprs = encoded_vgprs(config),
                              .sgprs = encoded_sgprs(gpu, config),
                              .float_mode = config.float_mode,
                              .dx10_clamp = true,
                              .wgp_mode = gpu.can.has_workgroup_processors,
                              .mem_ordered = gpu.can.has_store_counter};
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
  if (ops_for(gpu).traits.has_compute_rsrc3) {
    packets.set_registers(
        ComputePgmRsrc3{.shared_vgpr_cnt = config.shared_vgprs / kSharedVgprGranule});
  }
  packets.set_registers(resource_limits(info, config));
  packets.set_registers(ComputeNumThread{.full = config.workgroup_size[0]},
                        ComputeNumThread{.full = config.workgroup_size[1]},
                        ComputeNumThread{.full = config.workgroup_size[2]});
  return packets;
}

Packets load_workgroup_count(uint32_t first_register, uint64_t address) {
  Packets packets;
  packets.add(LoadShRegIndex{
      .address = address, .offset = kShSpace.offset_of(first_register), .dwords = 3});
  return packets;
}

Packets bind_legacy_vertex_shader(const Gpu& gpu, uint64_t address, const ShaderConfig& config) {
  Packets packets;
  packets.set_registers(
      SpiShaderPgmLoVs{low_word(address / kProgramAlignment)},
      SpiShaderPgmHiVs{high_word(address / kProgramAlignment)},
      SpiShaderPgmRsrc1Vs{.vgprs = encoded_vgprs(config),
                          .sgprs = encoded_sgprs(gpu, config),
                          .float_mode = config.float_mode,
                          .dx10_clamp = true,
                          .vgpr_comp_cnt = config.vertex.last_input_vgpr,
                          .mem_ordered = gpu.can.has_store_counter},
      SpiShaderPgmRsrc2Vs{.scratch_en = config.scratch_bytes_per_lane != 0,
                          .user_sgpr = config.user_sgpr_count,
                          .shared_vgpr_cnt = config.shared_vgprs / kSharedVgprGranule});
  packets.set_registers(
      VgtShaderStagesEn{.max_primgrp_in_wave = 2, .vs_w32_en = config.wave_size == 32});
  packets.append(vertex_output_registers(gpu, config.vertex));
  return packets;
}

Packets vertex_output_registers(const Gpu& gpu, const VertexConfig& config) {
  const RegisterTraits& traits = ops_for(gpu).traits;
  const auto format_of = [&](uint32_t position) {
    return position < config.positions() ? PositionFormat::four_components : PositionFormat::none;
  };
  const uint32_t distances = config.clip_distances + config.cull_distances;
  const bool uses_side_bus =
      config.exports_point_size || (distances > 0 && traits.sends_distances_by_side_bus);
  Packets packets;
  packets.set_registers(
      SpiVsOutConfig{.vs_export_count = std::max<uint32_t>(config.parameters, 1) - 1,
                     .no_pc_export = config.parameters == 0 && traits.can_omit_exports});
  packets.set_registers(SpiShaderPosFormat{format_of(0), format_of(1), format_of(2), format_of(3)});
  // What is clipped entirely may as well be culled.
  packets.set_registers(PaClVsOutCntl{.clip_dist_ena = low_word(low_mask(config.clip_distances)),
                                      .cull_dist_ena = low_word(low_mask(distances)),
                                      .use_vtx_point_size = config.exports_point_size,
                                      .vs_out_misc_vec_ena = config.exports_point_size,
                                      .vs_out_ccdist0_vec_ena = distances > 0,
                                      .vs_out_ccdist1_vec_ena = distances > 4,
                                      .vs_out_misc_side_bus_ena = uses_side_bus});
  return packets;
}

Packets bind_pixel_shader(const Gpu& gpu, uint64_t address, const ShaderConfig& config) {
  Packets packets;
  packets.set_registers(
      SpiShaderPgmLoPs{low_word(address / kProgramAlignment)},
      SpiShaderPgmHiPs{high_word(address / kProgramAlignment)},
      SpiShaderPgmRsrc1Ps{.vgprs = encoded_vgprs(config),
                          .sgprs = encoded_sgprs(gpu, config),
                          .float_mode = config.float_mode,
                          .dx10_clamp = true,
                          .mem_ordered = gpu.can.has_store_counter},
      SpiShaderPgmRsrc2Ps{.scratch_en = config.scratch_bytes_per_lane != 0,
                          .user_sgpr = config.user_sgpr_count,
                          .shared_vgpr_cnt = config.shared_vgprs / kSharedVgprGranule});
  add_pixel_inputs(config, packets);
  add_pixel_outputs(ops_for(gpu).traits, config.pixel, packets);
  return packets;
}

}  // namespace scoria::amd
