// On a6xx, HLSQ launches the waves and has its own copies of much of SP's state.
#include "sim/adreno/packets.h"
#include "sim/core/raster/draw.h"

namespace scoria::sim::adreno {
namespace {

using scoria::adreno::Gpu;

template <typename Sp, typename Hlsq>
std::optional<uint32_t> mirrored_word(const RingState& state, uint32_t index) {
  if (!state.is_set<Sp>(index) && !state.is_set<Hlsq>(index)) return std::nullopt;
  return state.mirrored<Sp, Hlsq>(index).value;
}

class A6xx final : public Variant {
 public:
  bool execute(RingState& state, uint32_t opcode, std::span<const uint32_t> body) const override {
    if (opcode != static_cast<uint32_t>(pm4::Opcode::cp_reg_write)) return false;
    if (!state.hardware.gpu.can.has_cp_reg_write)
      state.job.report(Check::packet, "this GPU's firmware does not have it");
    set_registers(state, pm4::CpRegWrite::unpack(body.data()).address, body.last(1));
    return true;
  }

  bool lacks(const Gpu& gpu, uint32_t address) const override {
    switch (address) {
      case pm4::SpCsCntl0::kAddress:
      case pm4::SpCsCntl1::kAddress:
      case pm4::HlsqCsCtrlReg1::kAddress:
        return !gpu.can.has_async_compute;
      case pm4::PcMultiviewMask::kAddress:
        return !gpu.can.has_multiview_mask;
      default:
        return false;
    }
  }

  void require_start_up_values(const RingState& state) const override {
    state.registers.require<pm4::HlsqUnknownBe00, pm4::HlsqDbgEcoCntl, pm4::Tpl1UnknownB605>();
  }

  std::optional<uint32_t> bindless_word(const RingState& state, bool compute,
                                        uint32_t index) const override {
    return compute ? mirrored_word<pm4::SpCsBindlessBase, pm4::HlsqCsBindlessBase>(state, index)
                   : mirrored_word<pm4::SpBindlessBase, pm4::HlsqBindlessBase>(state, index);
  }

  void decode_shared_constants(const RingState& state, Stage& stage) const override {
    const bool enabled = state.registers.get<pm4::SpModeControl>().shared_constants;
    if (enabled != state.registers.get<pm4::HlsqSharedConsts>().enable)
      state.job.report(Check::reg, "SP_MODE_CONTROL and HLSQ_SHARED_CONSTS disagree");
    if (!enabled) return;
    stage.shared_constants = stage.kind == Stage::Kind::compute
                                 ? state.loaded.compute_shared_constants
                                 : state.loaded.graphics_shared_constants;
    if (stage.constant_vec4s > Stage::kFirstSharedVec4)
      state.job.report(Check::count, "the constant length reaches into the shared constants");
  }

  LaunchState decode_launch(const RingState& state) const override {
    if (state.hardware.gpu.can.has_async_compute) {
      return {state.mirrored<pm4::SpCsCntl0, pm4::HlsqCsCntl0>(),
              state.mirrored<pm4::SpCsCntl1, pm4::HlsqCsCntl1>(),
              state.mirrored<pm4::SpCsCtrlReg1, pm4::HlsqCsCtrlReg1>()};
    }
    const RegisterFile& registers = state.registers;
    return {pm4::SpCsCntl0::from_word(registers.get<pm4::HlsqCsCntl0>().word()),
            pm4::SpCsCntl1::from_word(registers.get<pm4::HlsqCsCntl1>().word()),
            registers.get<pm4::SpCsCtrlReg1>()};
  }

  bool take_any_format(std::span<uint32_t> /*texture_descriptor*/) const override { return false; }
  bool blits_to_any_format(const RingState& /*state*/) const override { return false; }
  bool draws_to_any_format(const RingState& /*state*/, uint32_t /*target*/) const override {
    return false;
  }

  CachePlaces decode_cache_places(const RingState& state) const override {
    return {.color = state.registers.get<pm4::RbCcuCntl>().color_offset * pm4::kPageBytes};
  }

  BlitSource decode_blit_source(const RingState& state) const override {
    return {state.registers.get<pm4::SpPs2dSrcPitch>().pitch * pm4::kSurfaceAlignment};
  }

  void check_geometry(const RingState& state, const DrawState& draw) const override {
    if (draw.raster.discard != state.registers.get<pm4::VpcUnknown9107>().discard)
      state.job.report(Check::reg, "PC_RASTER_CNTL and VPC_UNKNOWN_9107 disagree");
  }

  void check_pixels(const RingState& state, const DrawState& /*draw*/) const override {
    if (state.registers.get<pm4::GrasBinControl>().buffers != pm4::BufferPlace::system)
      state.job.stop("register check: binning and rendering to GMEM are not simulated");
    const auto control = state.registers.get<pm4::RbRenderCntl>();
    if (control.compressed_depth || control.compressed_targets != 0)
      state.job.stop("register check: UBWC is not simulated");
  }

  pm4::SpFsPrefetchCmd decode_prefetch(const RingState& state, uint32_t index) const override {
    return state.registers.get<pm4::SpFsPrefetchCmd>(index);
  }

  uint32_t aliased_components(const RingState& /*state*/) const override { return 0; }
};

constexpr A6xx kVariant;

}  // namespace

const Variant& a6xx_variant() { return kVariant; }

}  // namespace scoria::sim::adreno
