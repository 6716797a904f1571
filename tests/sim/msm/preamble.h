#pragma once

#include "adreno/hw/pm4/pm4.h"

namespace scoria::test {

// As a submission must before it reads anything.
inline adreno::pm4::Packets invalidate_caches() {
  using namespace adreno::pm4;
  return Packets()
      .add(CpEventWrite{Event::cache_invalidate})
      .set(HlsqInvalidateCmd{.cs_bindless = 1, .gfx_bindless = 1})
      .add(CpWaitForIdle{});
}

// Sets each register, and each of an array, to zero.
template <typename... Registers>
adreno::pm4::Packets zeros() {
  adreno::pm4::Packets packets;
  (packets.set_words(Registers::kAddress, std::array<uint32_t, Registers::kCount>{}), ...);
  return packets;
}

// What any work needs on a6xx.
inline adreno::pm4::Packets start_up_values() {
  using namespace adreno::pm4;
  return zeros<UcheUnknown0e12, UcheClientPf, GrasDbgEcoCntl, RbUnknown8e01, RbDbgEcoCntl,
               VpcDbgEcoCntl, PcModeCntl, SpDbgEcoCntl, SpChickenBits, Tpl1DbgEcoCntl,
               HlsqUnknownBe00, HlsqDbgEcoCntl, Tpl1UnknownB605>()
      .set(SpTpModeCntl{IsamMode::gl});
}

inline adreno::pm4::Packets start_up() { return invalidate_caches().append(start_up_values()); }

// As a submission must after it has drawn. The events write a word.
inline adreno::pm4::Packets clean_targets(uint64_t word) {
  using namespace adreno::pm4;
  return Packets()
      .add(CpEventWriteWord{Event::pc_ccu_flush_color_ts, word})
      .add(CpEventWriteWord{Event::pc_ccu_flush_depth_ts, word});
}

constexpr adreno::pm4::RbCcuCntl kCachePlaces = {.color_offset = 48};

}  // namespace scoria::test
