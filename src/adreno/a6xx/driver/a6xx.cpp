// What only a6xx does in start-up, barriers and programs. HLSQ has its own copy of much that SP
// has.
#include <algorithm>

#include "adreno/driver/generation.h"
#include "adreno/driver/packets/program.h"

namespace scoria::adreno::a6xx {
namespace {

using namespace pm4;

constexpr uint32_t kCcuOffsetGranuleBytes = 4096;

void invalidate(Packets& packets, const Gpu& gpu, Invalidation what) {
  packets.set(as_register<HlsqInvalidateCmd>(gpu, what));
}

Packets reset(const Gpu& gpu) {
  auto forgotten =
      as_register<HlsqInvalidateCmd>(gpu, {.compute_state = true, .compute_descriptors = true});
  forgotten.cs_shared_const = true;
  return Packets().add(CpEventWrite{Event::cache_invalidate}).set(forgotten).add(CpWaitForIdle{});
}

// In GMEM, the colour cache lies after each CCU's depth cache.
Packets start_up(const Gpu& gpu) {
  return Packets()
      .set(HlsqDbgEcoCntl{gpu.tuning.hlsq_dbg_eco_cntl})
      .set(Tpl1UnknownB605{0x44})
      .set(HlsqUnknownBe00{0x80}, HlsqUnknownBe00{})
      .set_words(RbUnknown8818::kAddress + 1, std::array<uint32_t, RbUnknown8818::kCount - 1>{})
      .set(HlsqSharedConsts{})
      .set(RbCcuCntl{.color_offset =
                         gpu.ccu_count * gpu.depth_cache_bytes / kCcuOffsetGranuleBytes});
}

void add_cache_events(Packets& packets, const CacheActions& actions, uint64_t discard_address) {
  if (actions.clean_ccu || actions.invalidate_ccu) {
    packets.add(CpEventWriteWord{Event::pc_ccu_flush_color_ts, discard_address});
  }
  if (actions.clean_depth_ccu || actions.invalidate_depth_ccu) {
    packets.add(CpEventWriteWord{Event::pc_ccu_flush_depth_ts, discard_address});
  }
  if (actions.invalidate_ccu) packets.add(CpEventWrite{Event::pc_ccu_invalidate_color});
  if (actions.invalidate_depth_ccu) packets.add(CpEventWrite{Event::pc_ccu_invalidate_depth});
  if (actions.clean_uche) packets.add(CpEventWriteWord{Event::cache_flush_ts, discard_address});
  if (actions.invalidate_uche) packets.add(CpEventWrite{Event::cache_invalidate});
}

Packets signal_word(uint64_t address, uint32_t value) {
  return Packets().add(CpEventWriteWord{Event::rb_done_ts, address, value});
}

void enable_stage(Packets& packets, const Gpu& gpu, StateBlock stage, uint64_t address,
                  const ShaderConfig& config) {
  const uint32_t control = stage == StateBlock::vs_shader   ? HlsqVsCntl::kAddress
                           : stage == StateBlock::fs_shader ? HlsqFsCntl::kAddress
                                                            : HlsqCsCntl::kAddress;
  const uint32_t preloaded =
      std::min(packets::instruction_lines(config), gpu.instruction_cache_lines);
  packets.set_as(control, HlsqCsCntl{packets::constant_length(config), true})
      .append(packets::load_state({.type = StateType::shader,
                                   .source = StateSource::indirect,
                                   .block = stage,
                                   .units = preloaded,
                                   .address = address}));
}

void set_bases(Packets& packets, Pipe pipe, uint32_t offset, std::span<const uint32_t> words) {
  const bool computes = pipe == Pipe::compute;
  packets
      .set_words((computes ? SpCsBindlessBase::kAddress : SpBindlessBase::kAddress) + offset, words)
      .set_words((computes ? HlsqCsBindlessBase::kAddress : HlsqBindlessBase::kAddress) + offset,
                 words);
}

void describe_workgroups(Packets& packets, const Gpu& gpu, const ShaderConfig& config,
                         SpCsCtrlReg1 memory) {
  const std::array words = {
      packets::id_registers(config).word(),
      SpCsCntl1{.local_index = kUnusedRegister, .thread_size = packets::thread_size(config)}
          .word()};
  packets.set_words(HlsqCsCntl0::kAddress, words);
  if (!gpu.can.has_async_compute) return;
  packets.set_words(SpCsCntl0::kAddress, words).set_as(HlsqCsCtrlReg1::kAddress, memory);
}

}  // namespace

const GenerationOps kOps = {
    .at = {.ndrange = HlsqCsNdrange0::kAddress,
           .fragment_waves = HlsqFsCntl0::kAddress,
           .fragment_inputs = HlsqControl1Reg::kAddress,
           .window_offset = SpWindowOffset::kAddress,
           .blit_source = SpPs2dSrcInfo::kAddress,
           .blit_format = Sp2dDstFormat::kAddress,
           .other_stages = {HlsqHsCntl::kAddress, HlsqDsCntl::kAddress, HlsqGsCntl::kAddress}},
    .queue = {.reset = reset,
              .start_up = start_up,
              .add_cache_events = add_cache_events,
              .signal_word = signal_word},
    .program = {.invalidate = invalidate,
                .enable_stage = enable_stage,
                .set_bases = set_bases,
                .describe_workgroups = describe_workgroups},
    .graphics = kGraphicsOps};

}  // namespace scoria::adreno::a6xx
