// Lets a test's state for a6xx serve on a7xx.
#pragma once

#include <algorithm>
#include <vector>

#include "adreno/a7xx/hw/layouts.h"
#include "adreno/hw/pm4/decode.h"
#include "preamble.h"

namespace scoria::test {

// Moves each register to where a7xx has one of its name, and drops the others.
inline std::vector<uint32_t> on_a7xx(const adreno::pm4::Packets& packets) {
  using namespace adreno::pm4;
  const hw::RegisterTable before = register_table(adreno::Generation::a6xx);
  const auto after = a7xx::register_layouts();
  std::vector<uint32_t> moved;
  for (std::span<const uint32_t> rest = packets.words(); !rest.empty();) {
    const auto packet = rest.first(1 + body_dwords(rest[0]));
    rest = rest.subspan(packet.size());
    if (packet_type(packet[0]) != kRegisterPacket) {
      moved.insert(moved.end(), packet.begin(), packet.end());
      continue;
    }
    uint32_t address = Type4Header::from_word(packet[0]).address;
    for (const uint32_t value : packet.subspan(1)) {
      const hw::Layout& old = *before.find(address);
      const auto found = std::ranges::find(after, old.name, &hw::Layout::name);
      if (found != after.end())
        moved.insert(moved.end(),
                     {register_header(found->number + address - old.number, 1), value});
      ++address;
    }
  }
  return moved;
}

// What any work needs there, beyond the start-up values of a6xx.
inline adreno::pm4::Packets start_up_a7xx() {
  using namespace adreno::pm4;
  return Packets()
      .add(a7xx::CpThreadControl{a7xx::Thread::render})
      .add(a7xx::CpEventWrite7{a7xx::Event::cache_invalidate})
      .set(a7xx::HlsqInvalidateCmd{.cs_bindless = 1, .gfx_bindless = 1})
      .add(CpWaitForIdle{})
      .set(a7xx::RbCcuCntl2{.color_offset = 384})
      .append(
          zeros<a7xx::SpUnknown0ce2, a7xx::UcheUnknown0e10, a7xx::UcheUnknown0e11,
                a7xx::UcheCacheWays, a7xx::PcDbgEcoCntl, a7xx::PcUnknown9e24, a7xx::VfdUnknownA600,
                a7xx::SpUnknownAb01, a7xx::SpUnknownAb22, a7xx::SpUnknownAe06, a7xx::SpUnknownAe08,
                a7xx::SpUnknownAe6a, a7xx::SpUnknownAe73, a7xx::SpUnknownB310, a7xx::RbCcuCntl>());
}

inline adreno::pm4::Packets clean_targets_a7xx() {
  using namespace adreno::pm4;
  return Packets()
      .add(a7xx::CpEventWrite7{a7xx::Event::ccu_clean_color})
      .add(a7xx::CpEventWrite7{a7xx::Event::ccu_clean_depth});
}

}  // namespace scoria::test
