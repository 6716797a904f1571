// RDNA3's vertex shaders, its state that no draw changes, and its render targets.
//
// A vertex shader runs as NGG in passthrough mode, and stores its parameters in the attribute ring.
#include "amd/driver/initial_state.h"
#include "amd/driver/render_targets.h"
#include "amd/driver/shaders.h"
#include "amd/gfx11/driver/gfx11.h"

namespace scoria::amd::gfx11 {
namespace {

constexpr uint32_t kLanesPerSubgroup = 128;  // Both vertices and primitives.
constexpr uint32_t kPrimitivesPerGroup = 252;
constexpr uint32_t kRingUnit = 64 << 10;
// AMD's settings for holding vertex waves back while the ring is full. Their fields are not public.
constexpr std::array<uint32_t, 2> kThrottles = {0x12355123, 0x1544d};
constexpr uint32_t kStreamThroughL1 = 1;
constexpr uint32_t kCountersOf16Bytes = 2;
constexpr uint32_t kMostSamplesLog2 = 3;
constexpr uint32_t kFirstFirmwareWithZpassPacket = 1458;

void add_geometry_defaults(Packets& packets) {
  packets.set_tracked(own::SpiShaderPgmRsrc3Gs{.cu_en = kAllUnits, .wave_limit = kNoWaveLimit},
                      kUnitMaskIndex);
  packets.set_tracked(own::SpiShaderPgmRsrc4Gs{.cu_en = true}, kUnitMaskIndex);
  packets.set(own::SpiShaderUserAccumEsgs::kAddress,
              std::array<uint32_t, own::SpiShaderUserAccumEsgs::kCount>{});
  packets.set_registers(own::GeCntl{.prims_per_subgrp = kLanesPerSubgroup,
                                    .verts_per_subgrp = kLanesPerSubgroup,
                                    .prim_grp_size = kPrimitivesPerGroup});
  packets.set_registers(own::GeMaxOutputPerSubgroup{kLanesPerSubgroup});
  packets.set_registers(own::GeNggSubgrpCntl{.prim_amp_factor = 1});
  packets.set_registers(own::VgtGsInstanceCnt{.cnt = 1});
  packets.set_registers(own::VgtEsgsRingItemsize{1});
  packets.set_registers(own::SpiShaderIdxFormat{pm4::PositionFormat::one_component});
  packets.set_registers(own::PaClNggCntl{.vertex_reuse_depth = 30});
  // Pixel waves must start before vertex shaders run out of room for parameters.
  packets.set_registers(own::PaScNggModeCntl{.max_deallocs_in_wave = 16});
  packets.set_registers(own::PaScBinnerCntl1{.max_alloc_count = 16, .max_prim_per_batch = 1023});
}

// The job before may still use a ring of its own.
void add_attribute_ring(uint64_t address, Packets& packets) {
  packets.append(wait_for_event(pm4::Event::bottom_of_pipe_ts, own::WaitStage::me));
  packets.set_registers(
      own::SpiGsThrottleCntl1{kThrottles[0]}, own::SpiGsThrottleCntl2{kThrottles[1]},
      own::SpiAttributeRingBase{low_word(address / kRingUnit)},
      own::SpiAttributeRingSize{.mem_size = kAttributeRingBytesPerEngine / kRingUnit - 1,
                                .l1_policy = kStreamThroughL1});
}

void add_sample_counters(const DeviceInfo& info, Packets& packets) {
  const auto control = own::PixelPipeControl{.stride = kCountersOf16Bytes,
                                             .back_ends = low_mask(info.render_backends)}
                           .pack();
  packets.add(own::EventWriteSample{.event = pm4::Event::pixel_pipe_stat_control,
                                    .index = pm4::EventIndex::pixel_pipe,
                                    .address = control[0] | uint64_t{control[1]} << 32});
}

// AMD's limits for multisampled depth. 0 is none.
uint32_t tiles_in_wave(const DeviceInfo& info, uint32_t samples) {
  if (samples == 8) return info.integrated ? 7 : 6;
  if (samples == 4) return info.integrated ? 15 : 13;
  return 0;
}

}  // namespace

Packets initial_graphics_state(const DeviceInfo& info, uint64_t attribute_ring) {
  Packets packets = rdna_graphics_state();
  packets.set_tracked(
      own::SpiShaderPgmRsrc3Ps{.cu_en = kAllUnits, .wave_limit = kNoWaveLimit, .lds_group_size = 1},
      kUnitMaskIndex);
  add_geometry_defaults(packets);
  add_sample_counters(info, packets);
  add_attribute_ring(attribute_ring, packets);
  return packets;
}

Packets bind_vertex_shader(const Gpu& gpu, uint64_t address, const ShaderConfig& config) {
  const uint64_t program = address / pm4::kProgramAlignment;
  Packets packets;
  packets.set_registers(own::SpiShaderPgmLoEs{low_word(program)},
                        own::SpiShaderPgmHiEs{high_word(program)});
  packets.set_registers(
      own::SpiShaderPgmRsrc1Gs{.vgprs = encoded_vgprs(config),
                               .float_mode = config.float_mode,
                               .dx10_clamp = true,
                               .mem_ordered = true},
      own::SpiShaderPgmRsrc2Gs{.scratch_en = config.scratch_bytes_per_lane != 0,
                               .user_sgpr = config.user_sgpr_count,
                               .es_vgpr_comp_cnt = config.vertex.last_input_vgpr});
  packets.set_registers(own::VgtShaderStagesEn{.es_en = pm4::EsStage::vertex,
                                               .primgen_en = true,
                                               .max_primgrp_in_wave = 2,
                                               .gs_w32_en = config.wave_size == 32,
                                               .primgen_passthru_en = true,
                                               .primgen_passthru_no_msg = true});
  packets.append(vertex_output_registers(gpu, config.vertex));
  return packets;
}

Packets restart_registers(const DeviceInfo& /*info*/, VkPrimitiveTopology /*topology*/,
                          bool restarts) {
  Packets packets;
  packets.set_registers(
      own::GeMultiPrimIbResetEn{.reset_en = restarts, .disable_for_auto_index = true});
  return packets;
}

Packets bind_color_target(uint32_t index, const vk::ImageViewDescription& view) {
  Packets packets;
  if (!view.layout) {
    packets.set_element(index, own::CbColorInfo{});
    return packets;
  }
  const ColorTarget target(view);
  packets.set_element(index, own::CbColorBase{target.surface.base()});
  packets.set_element(index, own::CbColorBaseExt{target.surface.high_base()});
  packets.set_element(index, target.view,
                      own::CbColorInfo{.format = target.info.format,
                                       .number_type = target.info.number_type,
                                       .comp_swap = target.info.comp_swap,
                                       .blend_clamp = target.info.blend_clamp,
                                       .blend_bypass = target.info.blend_bypass,
                                       .simple_float = target.info.simple_float,
                                       .round_mode = target.info.round_mode},
                      own::CbColorAttrib{.num_fragments = target.attrib.num_fragments,
                                         .force_dst_alpha_1 = target.attrib.force_dst_alpha_1},
                      own::CbColorFdccControl{});
  packets.set_element(index, target.attrib2);
  packets.set_element(index, target.attrib3);
  return packets;
}

Packets bind_depth_target(const DeviceInfo& info, const vk::ImageViewDescription& view) {
  const uint32_t samples = view.layout ? view.layout->image.samples : 1;
  Packets packets;
  packets.set_registers(
      own::DbRenderControl{.max_allowed_tiles_in_wave = tiles_in_wave(info, samples)});
  if (!view.layout) {
    // Its samples limit those that queries count, even so.
    packets.set_registers(own::DbZInfo{.num_samples = kMostSamplesLog2}, own::DbStencilInfo{});
    return packets;
  }
  DepthTarget target(view);
  target.z_info.iterate_256 = true;
  target.stencil_info.iterate_256 = true;
  packets.append(rdna_depth_registers(target));
  return packets;
}

Packets write_sample_counts(const DeviceInfo& info, uint64_t address) {
  Packets packets;
  if (info.prefetcher_firmware >= kFirstFirmwareWithZpassPacket) {
    packets.add(own::EventWriteZpass{address});
  } else {
    packets.write_sample_counts(pm4::Event::pixel_pipe_stat_dump, address);
  }
  return packets;
}

}  // namespace scoria::amd::gfx11
