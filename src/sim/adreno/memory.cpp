// The packets with which the command processor itself writes memory and waits for it. Earlier work
// is always done by the time they run, so an event that only flushes has nothing to do.
#include "sim/adreno/packets.h"
#include "sim/core/poll.h"

namespace scoria::sim::adreno {
namespace {

using pm4::Event;

constexpr uint32_t kSampleCountAlignment = 16;

bool writes_word(Event event) {
  return event == Event::cache_flush_ts || event == Event::rb_done_ts ||
         event == Event::pc_ccu_flush_color_ts || event == Event::pc_ccu_flush_depth_ts;
}

// `now` is taken once for a packet, so that the halves of the clock belong together.
uint32_t read_register(const RingState& state, uint32_t address, uint64_t now) {
  const auto half = [](uint64_t value, uint32_t index) {
    return index % 2 == 0 ? low_word(value) : high_word(value);
  };
  if (const uint32_t index = address - pm4::CpAlwaysOnCounter::kAddress;
      index < pm4::CpAlwaysOnCounter::kCount) {
    return half(now, index);
  }
  if (const uint32_t index = address - pm4::RbbmPrimctr::kAddress;
      index < pm4::RbbmPrimctr::kCount) {
    const bool is_compute = index >= pm4::RbbmPrimctr::kCount - 2;
    return half(is_compute ? state.hardware.compute_invocations : 0, index);
  }
  return state.registers.read(address);
}

// Word by word and atomically, as the host may be polling.
void store_words(RingState& state, uint64_t address, std::span<const uint32_t> words) {
  for (const uint32_t word : words) {
    state.job.atomic<uint32_t>(Cache::none, address, Access::write) = word;
    address += sizeof word;
  }
}

}  // namespace

void execute(RingState& state, const pm4::CpMemWrite& packet, std::span<const uint32_t> data) {
  if (data.empty()) state.job.report(Check::packet, "it carries no data");
  store_words(state, packet.address, data);
}

void execute(RingState& state, const pm4::CpMemToMem& packet, std::span<const uint32_t> sources) {
  constexpr size_t kMostSources = 3;
  if (sources.empty() || sources.size() % 2 != 0 || sources.size() / 2 > kMostSources) {
    return state.job.report(Check::packet, "it needs the addresses of one to three sources");
  }
  const size_t size = packet.wide ? sizeof(uint64_t) : sizeof(uint32_t);
  uint64_t sum = 0;
  for (size_t i = 0; i < sources.size() / 2; ++i) {
    const uint64_t address = hw::extract(&sources[2 * i], 0, 64);
    state.check_alignment(address, 4);
    uint64_t value = 0;
    state.job.read(Cache::none, address, &value, size);
    sum += packet.negate >> i & 1 ? -value : value;
  }
  state.check_alignment(packet.destination, 4);
  state.job.write(Cache::none, packet.destination, &sum, size);
}

void execute(RingState& state, const pm4::CpMemcpy& packet) {
  state.check_alignment(packet.source, sizeof(uint32_t));
  for (uint64_t offset = 0; offset < packet.dwords * sizeof(uint32_t); offset += sizeof(uint32_t)) {
    const auto word = state.job.load<uint32_t>(Cache::none, packet.source + offset);
    store_words(state, packet.destination + offset, {&word, 1});
  }
}

void execute(RingState& state, const pm4::CpRegToMem& packet) {
  const uint64_t now = read_counter();
  std::vector<uint32_t> values(std::max(packet.count, 1U));
  for (uint32_t i = 0; i < values.size(); ++i) {
    values[i] = read_register(state, packet.first + i, now);
  }
  store_words(state, packet.destination, values);
}

void execute(RingState& state, const pm4::CpEventWrite& packet) {
  if (writes_word(packet.event)) state.job.report(Check::packet, "this event needs an address");
  if (packet.event == Event::start_compute_ctrs) state.hardware.counts_invocations = true;
  if (packet.event == Event::stop_compute_ctrs) state.hardware.counts_invocations = false;
  if (packet.event == Event::blit) state.job.stop("packet check: GMEM is not simulated");
  if (packet.event == Event::zpass_done && state.registers.get<pm4::RbSampleCountControl>().copy) {
    const uint64_t address = state.address_in<pm4::RbSampleCountAddr>(kSampleCountAlignment);
    state.job.atomic<uint64_t>(Cache::none, address, Access::write) = state.hardware.samples_passed;
  }
}

void execute(RingState& state, const pm4::CpEventWriteWord& packet) {
  if (!writes_word(packet.event)) {
    return state.job.report(Check::packet, "this event takes no address");
  }
  store_words(state, packet.address, {&packet.value, 1});
}

void execute(RingState& state, const pm4::CpWaitRegMem& packet) {
  wait_for_word(state.job, Cache::none, packet.address, packet.mask, packet.compare,
                packet.reference);
}

}  // namespace scoria::sim::adreno
