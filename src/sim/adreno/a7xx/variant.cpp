// On a7xx, HLSQ is a part of SP, and VPC has copies of PC's state.
#include <algorithm>
#include <utility>

#include "sim/adreno/a7xx/events.h"
#include "sim/core/raster/draw.h"

namespace scoria::sim::adreno {
namespace {

using scoria::adreno::Gpu;

constexpr uint32_t kAllInSystemMemory = 0x3ff;
constexpr uint32_t kHighOffsetBytes = 2 << 20;

bool reads_shared_constants(const RegisterFile& registers, Stage::Kind kind) {
  switch (kind) {
    case Stage::Kind::compute:
      return registers.get<a7xx::HlsqCsCntl>().reads_shared_constants;
    case Stage::Kind::vertex:
      return registers.get<a7xx::HlsqVsCntl>().reads_shared_constants;
    default:
      return registers.get<a7xx::HlsqFsCntl>().reads_shared_constants;
  }
}

// In each fiber.
uint32_t count_system_values(const RegisterFile& registers) {
  const auto count = [](std::initializer_list<uint32_t> numbers) {
    return std::ranges::count_if(numbers,
                                 [](uint32_t number) { return number != Dispatch::kNoRegister; });
  };
  const auto single = registers.get<pm4::HlsqControl2Reg>();
  const auto pixel = registers.get<pm4::HlsqControl3Reg>();
  const auto sample = registers.get<pm4::HlsqControl4Reg>();
  return count({single.face, single.sample_id, single.sample_mask, single.center_w,
                registers.get<pm4::HlsqControl5Reg>().shading_rate}) +
         2 * count({pixel.perspective_pixel, pixel.linear_pixel, pixel.perspective_centroid,
                    pixel.linear_centroid, sample.perspective_sample, sample.linear_sample,
                    sample.xy, sample.zw});
}

void check_fragment_stage(const RingState& state) {
  const RegisterFile& registers = state.registers;
  registers.require<a7xx::SpFsVgprConfig>();
  if (registers.get<a7xx::HlsqFsUnknownA9aa>().no_constants)
    state.job.report(Check::reg,
                     "HLSQ_FS_UNKNOWN_A9AA keeps the fragment shader from its constants");
  const uint32_t declared = registers.get<a7xx::HlsqFsSysvalCntl>().registers;
  if (const uint32_t count = count_system_values(registers); count != declared) {
    state.job.report(Check::reg, "system values take {} registers, and HLSQ_FS_SYSVAL_CNTL says {}",
                     count, declared);
  }
}

void check_surfaces(const RingState& state, const DrawState& draw) {
  const RegisterFile& registers = state.registers;
  bool compressed = false;
  for (uint32_t index = 0; index < kMaxColorTargets; ++index) {
    if (draw.color.targets[index].surface != nullptr)
      compressed |= registers.get<a7xx::RbMrtBufInfo>(index).compressed;
  }
  const DepthStencilState& tests = draw.depth_stencil;
  const bool separate = tests.stencil != nullptr && registers.get<a7xx::RbStencilInfo>().separate;
  bool tiled = !separate || registers.get<a7xx::RbStencilInfo>().tile_mode == pm4::TileMode::tiled;
  if (tests.depth != nullptr || (tests.stencil != nullptr && !separate)) {
    const auto info = registers.get<a7xx::RbDepthBufferInfo>();
    compressed |= info.compressed;
    tiled &= info.tile_mode == pm4::TileMode::tiled;
  }
  if (compressed) state.job.stop("register check: UBWC is not simulated");
  if (!tiled) state.job.report(Check::reg, "depth and stencil are simulated only when tiled");
}

// Varyings pass through a part of GMEM, which Turnip puts behind the colour cache.
void check_attribute_buffer(const RingState& state, uint32_t color_cache) {
  const Gpu& gpu = state.hardware.gpu;
  const uint64_t bytes = state.mirrored<a7xx::VpcAttrBufSizeGmem, a7xx::PcAttrBufSizeGmem>().value;
  const uint32_t first = state.registers.get<a7xx::VpcAttrBufBaseGmem>().value;
  if (bytes == 0 || first < color_cache + gpu.ccu_count * kColorCacheBytes ||
      first + bytes * gpu.ccu_count > gpu.gmem_bytes) {
    state.job.report(Check::reg, "the attribute buffer must lie in GMEM, behind the colour cache");
  }
}

class A7xx final : public Variant {
 public:
  bool execute(RingState& state, uint32_t opcode, std::span<const uint32_t> body) const override {
    switch (static_cast<a7xx::Opcode>(opcode)) {
      case a7xx::Opcode::cp_event_write7:
        execute_event(state, body);
        return true;
      case a7xx::Opcode::cp_thread_control:
        state.has_chosen_thread = true;
        return true;
      case a7xx::Opcode::cp_cche_invalidate:
        return true;
      case a7xx::Opcode::cp_set_marker:
        return a7xx::CpSetMarker::unpack(body.data()).mode == a7xx::Marker::none;
    }
    return false;
  }

  bool lacks(const Gpu& gpu, uint32_t address) const override {
    return !gpu.can.has_attribute_buffer && (address == a7xx::VpcAttrBufSizeGmem::kAddress ||
                                             address == a7xx::VpcAttrBufBaseGmem::kAddress ||
                                             address == a7xx::PcAttrBufSizeGmem::kAddress);
  }

  void require_start_up_values(const RingState& state) const override {
    using namespace a7xx;
    if (!state.has_chosen_thread)
      state.job.report(Check::packet, "no CP_THREAD_CONTROL has chosen the render thread");
    state.registers
        .require<SpUnknown0ce2, UcheUnknown0e10, UcheUnknown0e11, UcheCacheWays, PcDbgEcoCntl,
                 PcUnknown9e24, VfdUnknownA600, SpUnknownAb01, SpUnknownAb22, SpUnknownAe06,
                 SpUnknownAe08, SpUnknownAe6a, SpUnknownAe73, SpUnknownB310>();
  }

  std::optional<uint32_t> bindless_word(const RingState& state, bool compute,
                                        uint32_t index) const override {
    return state.registers.find(
        (compute ? a7xx::SpCsBindlessBase::kAddress : a7xx::SpBindlessBase::kAddress) + index);
  }

  void decode_shared_constants(const RingState& state, Stage& stage) const override {
    if (state.registers.get<pm4::SpModeControl>().shared_constants)
      state.job.report(Check::reg, "a shader must copy its shared constants with stsc");
    if (!reads_shared_constants(state.registers, stage.kind)) return;
    for (uint32_t index = 0; index < a7xx::HlsqSharedConstsImm::kCount; ++index)
      stage.offered_constants.push_back(
          state.registers.find(a7xx::HlsqSharedConstsImm::kAddress + index));
  }

  LaunchState decode_launch(const RingState& state) const override {
    const RegisterFile& registers = state.registers;
    registers.require<a7xx::SpCsUnknownA9be, a7xx::SpCsVgprConfig>();
    const auto waves = registers.get<a7xx::SpCsCntl1>();
    const auto copy = registers.get<a7xx::HlsqCsCntl1>();
    if (waves.local_index != copy.local_index || waves.thread_size != copy.thread_size)
      state.job.report(Check::reg, "SP_CS_CNTL_1 and HLSQ_CS_CNTL_1 disagree");
    const auto size = registers.get<pm4::HlsqCsNdrange0>();
    if (registers.get<a7xx::HlsqCsLastLocalSize>().word() !=
        a7xx::HlsqCsLastLocalSize{size.x, size.y, size.z}.word()) {
      state.job.report(Check::reg, "a last workgroup of another size is not simulated");
    }
    return {registers.get<pm4::SpCsCntl0>(),
            {waves.local_index, waves.thread_size},
            registers.get<pm4::SpCsCtrlReg1>(),
            waves.order == a7xx::FiberOrder::tiled};
  }

  bool take_any_format(std::span<uint32_t> texture_descriptor) const override {
    constexpr uint32_t kBit = a7xx::MutableTextureDescriptor{.any_format = true}.pack()[1];
    return (std::exchange(texture_descriptor[1], texture_descriptor[1] & ~kBit) & kBit) != 0;
  }

  bool blits_to_any_format(const RingState& state) const override {
    return state.registers.get<a7xx::Rb2dDstInfo>().any_format;
  }

  bool draws_to_any_format(const RingState& state, uint32_t target) const override {
    return state.registers.get<a7xx::RbMrtBufInfo>(target).any_format;
  }

  CachePlaces decode_cache_places(const RingState& state) const override {
    state.registers.require<a7xx::RbCcuCntl>();
    const auto places = state.registers.get<a7xx::RbCcuCntl2>();
    return {places.depth_offset_high * kHighOffsetBytes + places.depth_offset * pm4::kPageBytes,
            places.color_offset_high * kHighOffsetBytes + places.color_offset * pm4::kPageBytes};
  }

  BlitSource decode_blit_source(const RingState& state) const override {
    const auto control = state.registers.get<a7xx::Tpl12dSrcCntl>();
    const BlitSource source = {state.registers.get<a7xx::SpPs2dSrcPitch>().pitch,
                               control.first_texel};
    const bool aligned = source.pitch % pm4::kSurfaceAlignment == 0 && source.first_texel == 0;
    if (!aligned && control.type != a7xx::BlitSource::buffer)
      state.job.report(Check::reg, "the source is not aligned, and its type is not buffer");
    return source;
  }

  void check_geometry(const RingState& state, const DrawState& draw) const override {
    state.registers.require<a7xx::SpVsVgprConfig>();
    state.mirrored<a7xx::PcRasterCntl, a7xx::PcRasterCntlV2>();
    state.mirrored<pm4::PcPrimitiveCntl0, a7xx::VpcPrimitiveCntl0>();
    if (state.mirrored<pm4::PcMultiviewCntl, a7xx::VpcMultiviewCntl>().enable)
      state.mirrored<pm4::PcMultiviewMask, a7xx::VpcMultiviewMask>();
    if (draw.raster.polygon_mode != PolygonMode::fill)
      state.mirrored<a7xx::PcPolygonMode, a7xx::VpcPolygonMode2>();
    if (state.hardware.gpu.can.has_attribute_buffer)
      check_attribute_buffer(state, decode_cache_places(state).color);
  }

  void check_pixels(const RingState& state, const DrawState& draw) const override {
    const RegisterFile& registers = state.registers;
    if (registers.get<a7xx::RbBufferCntl>().in_system_memory != kAllInSystemMemory)
      state.job.stop("register check: binning and rendering to GMEM are not simulated");
    registers.require<a7xx::RbUnknown8e06>();
    // Turnip leaves the rate alone when it clears attachments, which it does without clipping.
    if (!registers.get<pm4::GrasClCntl>().no_clip)
      registers.require<a7xx::RbFsrConfig, a7xx::SpFsrConfig, a7xx::GrasFsrConfig>();
    const auto rate = state.if_set<a7xx::GrasFsrConfig>();
    if (rate.width != 0 || rate.height != 0 || rate.attachment || rate.primitive)
      state.job.stop("register check: coarse shading rates are not simulated");
    check_surfaces(state, draw);
    if (draw.shader.enabled) check_fragment_stage(state);
  }

  pm4::SpFsPrefetchCmd decode_prefetch(const RingState& state, uint32_t index) const override {
    const auto it = state.registers.get<a7xx::SpFsPrefetchCmd>(index);
    return {it.location, it.sampler, it.texture,  it.first_register,
            it.mask,     it.half,    it.bindless, it.operation};
  }

  uint32_t aliased_components(const RingState& state) const override {
    if (!state.registers.get<a7xx::SpPsAliasedComponentsControl>().enable) return 0;
    return state.registers.get<a7xx::SpPsAliasedComponents>().value;
  }
};

constexpr A7xx kVariant;

}  // namespace

const Variant& a7xx_variant() { return kVariant; }

}  // namespace scoria::sim::adreno
