// The packets that move data: WRITE_DATA, COPY_DATA and DMA_DATA.
#include <algorithm>

#include "sim/amd/packets.h"

namespace scoria::sim::amd {
namespace {

constexpr uint32_t kDmaBurstDwords = 1024;

// `address` counts dwords if the destination is a register.
void write_dwords(RingState& state, pm4::Destination destination, uint64_t address,
                  std::span<const uint32_t> data) {
  if (destination == pm4::Destination::reg) {
    for (const uint32_t value : data) write_register(state, 4 * address++, value);
    return;
  }
  state.check_alignment(address, 4);
  // The host may be polling for this word, to learn that all before it is done.
  std::atomic_thread_fence(std::memory_order_release);
  state.job.write(Cache::l2, address, data.data(), data.size_bytes());
}

uint64_t read_source(RingState& state, const pm4::CopyData& packet) {
  const uint64_t address = packet.source_address;
  if (packet.source == pm4::Source::immediate) return address;
  if (packet.source == pm4::Source::timestamp) return read_counter();
  if (packet.source == pm4::Source::reg) {
    const uint32_t at = low_word(address) * 4;
    const uint64_t high = packet.two_dwords ? state.registers.read(at + 4) : 0;
    return high << 32 | state.registers.read(at);
  }
  state.check_alignment(address, 4);
  return packet.two_dwords ? state.job.load<uint64_t>(Cache::l2, address)
                           : state.job.load<uint32_t>(Cache::l2, address);
}

}  // namespace

void execute(RingState& state, const pm4::WriteData& packet, std::span<const uint32_t> data) {
  if (data.empty()) return state.job.report(Check::packet, "it has no data");
  if (!packet.one_address) return write_dwords(state, packet.destination, packet.address, data);
  for (const uint32_t& value : data) {
    write_dwords(state, packet.destination, packet.address, {&value, 1});
  }
}

void execute(RingState& state, const pm4::CopyData& packet) {
  const uint64_t value = read_source(state, packet);
  const uint32_t data[] = {low_word(value), high_word(value)};
  write_dwords(state, packet.destination, packet.destination_address,
               std::span(data, packet.two_dwords ? 2 : 1));
}

void execute(RingState& state, const pm4::DmaData& packet) {
  if (packet.destination == pm4::DmaDestination::nowhere) return;  // A prefetch into L2.
  const bool fills = packet.source == pm4::DmaSource::data;
  const Cache from = packet.source == pm4::DmaSource::l2 ? Cache::l2 : Cache::none;
  const Cache to = packet.destination == pm4::DmaDestination::l2 ? Cache::l2 : Cache::none;
  std::array<uint32_t, kDmaBurstDwords> burst;
  if (fills) {
    state.check_alignment(packet.destination_address, 4);
    if (packet.bytes % 4 != 0) state.job.report(Check::packet, "it fills a part of a dword");
    burst.fill(low_word(packet.source_address));
  }
  for (uint32_t done = 0; done < packet.bytes; done += sizeof burst) {
    const size_t size = std::min<size_t>(packet.bytes - done, sizeof burst);
    if (!fills) state.job.read(from, packet.source_address + done, burst.data(), size);
    state.job.write(to, packet.destination_address + done, burst.data(), size);
    state.job.spend(1);
  }
}

}  // namespace scoria::sim::amd
