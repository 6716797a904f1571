#include "amd/driver/initial_state.h"

namespace scoria::amd {
namespace {

using namespace pm4;

constexpr uint32_t kLargestExtent = 16384;
constexpr uint32_t kAllViewportTransforms = 0x3f;
constexpr uint32_t kRoundToEven = 2;
constexpr uint32_t kSnapToEightBits = 5;
constexpr uint32_t kOverrideRate = 1;
constexpr uint32_t kNoExtraLines = 0x3ff;  // The field holds their number less one.

}  // namespace

Packets common_compute_state(const DeviceInfo& info) {
  Packets packets;
  packets.set_registers(ComputePgmHi{.value = kPointerHighWord >> 8});
  packets.set(ComputeStaticThreadMgmtSe0::kAddress,
              std::array{units_of_engine(info, 0), units_of_engine(info, 1)});
  packets.set(ComputeStaticThreadMgmtSe2::kAddress,
              std::array{units_of_engine(info, 2), units_of_engine(info, 3)});
  packets.set(ComputeStart::kAddress, std::array<uint32_t, ComputeStart::kCount>{});
  return packets;
}

Packets common_graphics_state() {
  Packets packets;
  packets.add(ContextControl{.update_load = true, .update_shadow = true});
  packets.add(ClearState{});
  packets.set_registers(GeMinVtxIndx{}, GeIndxOffset{});
  packets.set_registers(VgtInstanceBaseId{});
  packets.set_registers(VgtMultiPrimIbResetIndx{UINT32_MAX});
  packets.set_registers(PaClVteCntl{.transforms = kAllViewportTransforms, .vtx_w0_fmt = true});
  packets.set_registers(
      PaSuVtxCntl{.pix_center = true, .round_mode = kRoundToEven, .quant_mode = kSnapToEightBits});
  packets.set_registers(PaSuSmallPrimFilterCntl{.small_prim_filter_enable = true});
  packets.set_registers(PaScScreenScissorTl{},
                        PaScScreenScissorBr{.x = kLargestExtent, .y = kLargestExtent});
  packets.set_registers(PaScLineCntl{});
  packets.set_registers(PaScConservativeRasterizationCntl{.null_squad_aa_mask_enable = true});
  packets.set_registers(SpiInterpControl0{.flat_shade_ena = true,
                                          .pnt_sprite_ena = true,
                                          .sprite_x = SpriteCoordinate::s,
                                          .sprite_y = SpriteCoordinate::t,
                                          .sprite_z = SpriteCoordinate::zero,
                                          .sprite_w = SpriteCoordinate::one});
  packets.set_registers(DbRenderOverride{});
  return packets;
}

Packets rdna_compute_state() {
  Packets packets;
  packets.set(ComputeUserAccum::kAddress, std::array<uint32_t, ComputeUserAccum::kCount>{});
  packets.set_registers(ComputeDispatchTunnel{});
  return packets;
}

Packets rdna_graphics_state() {
  Packets packets;
  // No shader array has more than 16 compute units.
  packets.set_tracked(SpiShaderPgmRsrc4Ps{}, kUnitMaskIndex);
  packets.set_registers(
      SpiShaderReqCtrlPs{.soft_grouping_en = true, .number_of_requests_per_cu = 3});
  packets.set(SpiShaderUserAccumPs::kAddress, std::array<uint32_t, SpiShaderUserAccumPs::kCount>{});
  packets.set_registers(GePcAlloc{.num_pc_lines = kNoExtraLines});
  packets.set_registers(GeMaxVtxIndx{UINT32_MAX});
  packets.set_registers(GeStereoCntl{});
  packets.set_registers(GeUserVgprEn{});
  // Or the shading rate would stand in the way of sample shading.
  packets.set_registers(PaClVrsCntl{.sample_iter_combiner_mode = kOverrideRate});
  packets.set_registers(PaScBinnerCntl0{.binning_mode = BinningMode::off,
                                        .bin_size_x_extend = 2,
                                        .bin_size_y_extend = 1,
                                        .disable_start_of_prim = true,
                                        .flush_on_binning_transition = true});
  packets.set_registers(DbRenderOverride2{.centroid_computation_mode = 1});
  return packets;
}

}  // namespace scoria::amd
