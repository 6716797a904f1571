#include "sim/amd/rules.h"

#include "amd/gfx11/hw/layouts.h"
#include "amd/hw/pm4/decode.h"

namespace scoria::sim::amd::gfx11 {
namespace {

namespace own = pm4::gfx11;

constexpr pm4::Event kMissingEvents[] = {pm4::Event::zpass_done, pm4::Event::flush_and_inv_db_meta};
constexpr uint32_t kKeptByClearState[] = {own::SpiGfxScratchBaseLo::kAddress,
                                          own::SpiGfxScratchBaseHi::kAddress};
constexpr uint32_t kDispatchRegisters[] = {own::ComputeStaticThreadMgmtSe4::kAddress,
                                           own::ComputeStaticThreadMgmtSe4::kAddress + 4,
                                           own::ComputeDispatchInterleave::kAddress};
constexpr uint32_t kDrawRegisters[] = {own::GeCntl::kAddress,
                                       own::GePcAlloc::kAddress,
                                       own::GeStereoCntl::kAddress,
                                       own::GeUserVgprEn::kAddress,
                                       own::SpiGsThrottleCntl1::kAddress,
                                       own::SpiGsThrottleCntl2::kAddress};
constexpr uint32_t kNggRegisters[] = {own::SpiShaderPgmRsrc3Gs::kAddress,
                                      own::SpiShaderPgmRsrc4Gs::kAddress};
constexpr uint32_t kPixelRegisters[] = {own::SpiShaderPgmRsrc3Ps::kAddress,
                                        own::SpiShaderPgmRsrc4Ps::kAddress};

void set_packed_pairs(RingState& state, pm4::Header header, std::span<const uint32_t> body) {
  const uint32_t count = own::SetContextRegPairsPacked::unpack(body.data()).count;
  const std::span<const uint32_t> pairs = body.subspan(1);
  if (count == 0 || count % 2 != 0 || pairs.size() != size_t{count} / 2 * 3) {
    return state.job.report(Check::packet, "{} dwords cannot hold pairs of {} registers",
                            pairs.size(), count);
  }
  if (!header.reset_filter_cam)
    state.job.report(Check::packet, "its header lacks reset_filter_cam");
  pm4::for_each_packed_register(pairs, [&](uint32_t offset, uint32_t value) {
    set_registers(state, pm4::kContextSpace, offset, {&value, 1});
  });
}

void check_pixel_wait(const RingState& state, const own::AcquireMem& packet) {
  if (packet.pws_enable != packet.pws_enable2) {
    state.job.report(Check::packet, "a pixel wait needs both of its enables");
  }
  if (!packet.pws_enable) return;
  if (!state.is_graphics()) state.job.report(Check::packet, "a compute ring has no pixel wait");
  pm4::CacheControl actions = packet.caches;
  actions.order = {};
  if (packet.pws_stage < own::WaitStage::pfp && actions.word() != 0) {
    state.job.report(Check::packet, "only a wait in the command processor can act on caches");
  }
}

bool take_packet(RingState& state, pm4::Header header, std::span<const uint32_t> body) {
  const auto opcode = static_cast<own::Opcode>(header.opcode);
  if (opcode == own::Opcode::acquire_mem) {
    check_pixel_wait(state, own::AcquireMem::unpack(body.data()));
  } else if (opcode == own::Opcode::set_context_reg_pairs_packed) {
    set_packed_pairs(state, header, body);
    return true;
  } else if (opcode == own::Opcode::event_write_zpass) {
    execute(state,
            pm4::EventWriteSample{pm4::Event::pixel_pipe_stat_dump, pm4::EventIndex::pixel_pipe,
                                  own::EventWriteZpass::unpack(body.data()).address});
    return true;
  }
  return false;
}

ScratchRing read_scratch(const RingState& state, bool compute) {
  const auto size = own::ComputeTmpringSize::from_word(state.registers.read(
      compute ? own::ComputeTmpringSize::kAddress : own::SpiTmpringSize::kAddress));
  const uint32_t base =
      compute ? own::ComputeDispatchScratchBaseLo::kAddress : own::SpiGfxScratchBaseLo::kAddress;
  return {size.waves * state.hardware.gpu.shader_engines, size.wavesize,
          state.read_address(base, base + 4)};
}

AttributeRing read_attribute_ring(const Registers& registers) {
  constexpr uint64_t kUnit = 64 << 10;
  return {registers.get<own::SpiAttributeRingBase>().value * kUnit,
          (registers.get<own::SpiAttributeRingSize>().mem_size + 1) * kUnit};
}

bool allocates_for_shader(const Registers& registers) {
  const auto stages = registers.get<own::VgtShaderStagesEn>();
  return stages.primgen_passthru_en && stages.primgen_passthru_no_msg;
}

void check_blending(const RingState& state) {
  constexpr uint32_t kFourSamples = 2;
  const auto control = state.registers.get<own::DbShaderControl>();
  if (state.registers.get<pm4::PaScAaConfig>().msaa_num_samples == 0 &&
      (!control.override_intrinsic_rate_enable ||
       control.override_intrinsic_rate != kFourSamples)) {
    state.job.report(Check::reg,
                     "blending with one sample may hang unless DB_SHADER_CONTROL overrides the "
                     "intrinsic rate to 2");
  }
}

pm4::ColorMode read_color_mode(const Registers& registers) {
  const own::ColorMode mode = registers.get<own::CbColorControl>().mode;
  return mode == own::ColorMode::dcc_decompress ? pm4::ColorMode::dcc_decompress
                                                : static_cast<pm4::ColorMode>(mode);
}

pm4::CbColorInfo read_color_info(const Registers& registers, unsigned index) {
  const auto info = registers.get<own::CbColorInfo>(index);
  if (info.format == pm4::ColorFormat::invalid) return {};
  return {.format = info.format,
          .number_type = info.number_type,
          .comp_swap = info.comp_swap,
          .blend_bypass = info.blend_bypass,
          .dcc_enable = registers.get<own::CbColorFdccControl>(index).fdcc_enable};
}

// Two factors are gone, so those after them have lower numbers.
pm4::CbBlendControl read_blending(const Registers& registers, unsigned index) {
  auto blend = registers.get<pm4::CbBlendControl>(index);
  for (pm4::BlendFactor* factor :
       {&blend.color_src, &blend.color_dst, &blend.alpha_src, &blend.alpha_dst}) {
    const auto number = static_cast<uint8_t>(*factor);
    if (own::BlendFactor{number} >= own::BlendFactor::constant_color) {
      *factor = static_cast<pm4::BlendFactor>(std::min(number + 2, 31));
    }
  }
  return blend;
}

ColorView read_color_view(const RingState& state, unsigned index) {
  return {state.registers.get<own::CbColorView>(index),
          read_color_shape<own::CbColorBaseExt, own::CbColorAttrib2, own::CbColorAttrib3>(
              state, index, state.registers.get<own::CbColorAttrib>(index).num_fragments)};
}

}  // namespace

constinit const Rules kRules = {.take_packet = take_packet,
                                .missing_events = kMissingEvents,
                                .pipeline_counters = 14,
                                .kept_by_clear_state = kKeptByClearState,
                                .dispatch_registers = kDispatchRegisters,
                                .draw_registers = kDrawRegisters,
                                .ngg_registers = kNggRegisters,
                                .pixel_registers = kPixelRegisters,
                                .read_scratch = read_scratch,
                                .ngg_address = own::SpiShaderUserDataAddrLoGs::kAddress,
                                .ngg_primitive_type = own::VgtGsOutPrimType::kAddress,
                                .read_attribute_ring = read_attribute_ring,
                                .allocates_for_shader = allocates_for_shader,
                                .pixel_lds_granule = 1024,
                                .interleaves_dual_source = true,
                                .covers_by_depth_export = true,
                                .check_blending = check_blending,
                                .read_color_mode = read_color_mode,
                                .read_color_info = read_color_info,
                                .read_blending = read_blending,
                                .read_color_view = read_color_view};

}  // namespace scoria::sim::amd::gfx11
