// What only a7xx does in start-up, barriers and programs. `regs` has its registers and packets.
#include <algorithm>

#include "adreno/a7xx/hw/layouts.h"
#include "adreno/driver/generation.h"
#include "adreno/driver/packets/program.h"

namespace scoria::adreno::a7xx {
namespace {

namespace regs = pm4::a7xx;
using pm4::StateBlock;
using regs::Event;

constexpr uint32_t kColorCacheBytes = 64 << 10;  // These two are for each CCU.
constexpr uint32_t kAttributeBufferBytes = 128 << 10;
constexpr uint32_t kCcuOffsetGranuleBytes = 4096;
constexpr uint32_t kHighCcuOffsetBytes = 2 << 20;

void add_event(Packets& packets, Event event) { packets.add(regs::CpEventWrite7{event}); }

template <typename Register>
void clear(Packets& packets) {
  packets.set_words(Register::kAddress, std::array<uint32_t, Register::kCount>{});
}

void invalidate(Packets& packets, const Gpu& gpu, Invalidation what) {
  packets.set(as_register<regs::HlsqInvalidateCmd>(gpu, what));
}

Packets reset(const Gpu& gpu) {
  Packets packets;
  packets.add(regs::CpThreadControl{regs::Thread::render, true});
  for (const Event event : {Event::ccu_invalidate_color, Event::ccu_invalidate_depth,
                            Event::unknown_40, Event::cache_invalidate}) {
    add_event(packets, event);
  }
  packets.add(pm4::CpWaitForIdle{});
  invalidate(packets, gpu, {true, true, true, true});
  return packets.add(pm4::CpWaitForIdle{});
}

// GMEM holds the depth caches, then the colour caches, then the varyings.
void lay_out_gmem(Packets& packets, const Gpu& gpu) {
  const uint32_t colors = gpu.ccu_count * gpu.depth_cache_bytes;
  packets.set(regs::RbCcuCntl{.concurrent_resolves = 2, .concurrent_unresolves = 3})
      .set(regs::RbCcuCntl2{.color_offset_high = colors >= kHighCcuOffsetBytes,
                            .color_offset = colors % kHighCcuOffsetBytes / kCcuOffsetGranuleBytes});
  if (!gpu.can.has_attribute_buffer) return;
  packets
      .set(regs::VpcAttrBufSizeGmem{kAttributeBufferBytes},
           regs::VpcAttrBufBaseGmem{colors + gpu.ccu_count * kColorCacheBytes})
      .set(regs::PcAttrBufSizeGmem{kAttributeBufferBytes})
      .set(regs::VpcUnknown930a{})
      .set(regs::VpcUnknown960a{1});
}

void set_tuning(Packets& packets, const Tuning& tuning) {
  packets.set(regs::UcheCacheWays{tuning.uche_cache_ways})
      .set(regs::UcheUnknown0e10{}, regs::UcheUnknown0e11{tuning.uche_unknown_0e11})
      .set_words(regs::SpUnknownAe08::kAddress, tuning.sp_unknown_ae08)
      .set(regs::PcUnknown9e24{tuning.pc_unknown_9e24})
      .set(regs::RbUnknown8e06{tuning.rb_unknown_8e06});
  if (tuning.tpl1_dbg_eco_cntl1 == 0) return;
  packets.set(regs::Tpl1DbgEcoCntl1{tuning.tpl1_dbg_eco_cntl1}).set(regs::RbUnknown8e79{});
}

// As in packets/queue.cpp, these are the values that are proven on silicon.
void set_unknowns(Packets& packets) {
  clear<regs::SpUnknown0ce2>(packets);
  clear<regs::SpUnknownAb01>(packets);
  clear<regs::GrasUnknown8008>(packets);
  packets.set_words(regs::SpUnknownAe6a::kAddress, std::array{0U, 0x80U, 0U})
      .set_words(regs::GrasUnknown8120::kAddress, std::array{0x09510840U, 0xa62U})
      .set(regs::PcDbgEcoCntl{0x00100000})
      .set(regs::VfdUnknownA600{0x8000})
      .set(regs::RbUnknown8e09{4})
      .set(regs::SpUnknownAe06{})
      .set(regs::SpUnknownAe73{})
      .set(regs::SpUnknownAb22{})
      .set(regs::SpUnknownB310{})
      .set(regs::GrasUnknown8007{})
      .set(regs::GrasUnknown80a7{})
      .set(regs::RbUnknown8899{})
      .set(regs::RbUnknown88f5{})
      .set(regs::RbUnknown8c34{});
}

Packets start_up(const Gpu& gpu) {
  Packets packets;
  lay_out_gmem(packets, gpu);
  set_tuning(packets, gpu.tuning);
  set_unknowns(packets);
  return packets;
}

// No event of these has to write a word.
void add_cache_events(Packets& packets, const CacheActions& actions, uint64_t /*discard_address*/) {
  if (actions.clean_ccu || actions.invalidate_ccu) add_event(packets, Event::ccu_clean_color);
  if (actions.clean_depth_ccu || actions.invalidate_depth_ccu)
    add_event(packets, Event::ccu_clean_depth);
  if (actions.invalidate_ccu) add_event(packets, Event::ccu_invalidate_color);
  if (actions.invalidate_depth_ccu) add_event(packets, Event::ccu_invalidate_depth);
  if (actions.clean_uche) add_event(packets, Event::cache_clean);
  if (actions.invalidate_uche) add_event(packets, Event::cache_invalidate);
  if (actions.invalidate_cche) packets.add(regs::CpCcheInvalidate{});
}

Packets signal_word(uint64_t address, uint32_t value) {
  return Packets().add(regs::CpEventWrite7Word{Event::rb_done_ts, true, address, value});
}

void prepare_blitter(Packets& packets) {
  packets.set(regs::Tpl12dSrcCntl{.type = regs::BlitSource::surface});
}

// Code is not preloaded.
void enable_stage(Packets& packets, const Gpu& gpu, StateBlock stage, uint64_t /*address*/,
                  const ShaderConfig& config) {
  const regs::HlsqCsCntl control = {.constant_length = packets::constant_length(config),
                                    .enabled = true,
                                    .reads_shared_constants = gpu.can.loads_constants_in_preamble &&
                                                              config.push_constants.vec4s != 0};
  if (stage == StateBlock::vs_shader) {
    packets.set_as(regs::HlsqVsCntl::kAddress, control).set(regs::SpVsVgprConfig{});
  } else if (stage == StateBlock::fs_shader) {
    packets.set_as(regs::HlsqFsCntl::kAddress, control).set(regs::SpFsVgprConfig{});
  } else {
    packets.set(control).set(regs::SpCsVgprConfig{});
  }
}

void set_bases(Packets& packets, Pipe pipe, uint32_t offset, std::span<const uint32_t> words) {
  const uint32_t first =
      pipe == Pipe::compute ? regs::SpCsBindlessBase::kAddress : regs::SpBindlessBase::kAddress;
  packets.set_words(first + offset, words);
}

Packets share_constants(std::span<const uint32_t> words) {
  static_assert(kMaxPushConstantBytes <= regs::HlsqSharedConstsImm::kCount * sizeof(uint32_t));
  return Packets().set_words(regs::HlsqSharedConstsImm::kAddress, words);
}

// Workgroups start tile by tile. The taller one is, the fewer rows of them a tile has.
uint32_t tile_height(uint32_t rows) {
  constexpr unsigned kTallest = 16;
  constexpr int kMostHalvings = 3;
  return (kTallest >> std::min(std::countr_zero(rows), kMostHalvings)) + 1;
}

// The compiler counts on waves being filled in the order of the local index.
void describe_workgroups(Packets& packets, const Gpu& /*gpu*/, const ShaderConfig& config,
                         pm4::SpCsCtrlReg1 /*memory*/) {
  constexpr uint32_t kTileWidth = 4;
  const pm4::ThreadSize size = packets::thread_size(config);
  const auto [x, y, z] = config.workgroup_size;
  packets.set(regs::HlsqCsCntl1{kUnusedRegister, size, true, kTileWidth, tile_height(y)})
      .set(regs::HlsqFsCntl0{})
      .set(packets::id_registers(config),
           regs::SpCsCntl1{kUnusedRegister, size, regs::FiberOrder::linear})
      .set(regs::SpCsUnknownA9be{})
      .set(regs::HlsqCsLastLocalSize{x - 1, y - 1, z - 1});
}

}  // namespace

const GenerationOps kOps = {
    .at = {.ndrange = regs::HlsqCsNdrange0::kAddress,
           .fragment_waves = regs::HlsqFsCntl0::kAddress,
           .fragment_inputs = regs::HlsqControl1Reg::kAddress,
           .window_offset = regs::SpWindowOffset::kAddress,
           .blit_source = regs::SpPs2dSrcInfo::kAddress,
           .blit_format = regs::Sp2dDstFormat::kAddress,
           .other_stages = {regs::HlsqHsCntl::kAddress, regs::HlsqDsCntl::kAddress,
                            regs::HlsqGsCntl::kAddress}},
    .queue = {.reset = reset,
              .start_up = start_up,
              .add_cache_events = add_cache_events,
              .signal_word = signal_word,
              .prepare_blitter = prepare_blitter},
    .program = {.invalidate = invalidate,
                .enable_stage = enable_stage,
                .set_bases = set_bases,
                .share_constants = share_constants,
                .describe_workgroups = describe_workgroups},
    .graphics = kGraphicsOps};

}  // namespace scoria::adreno::a7xx
