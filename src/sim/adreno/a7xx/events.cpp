// On a7xx the packet says whether an event writes to memory, and what.
#include "sim/adreno/a7xx/events.h"

namespace scoria::sim::adreno {
namespace {

using a7xx::Event;

// From the address of a packet that counts samples.
constexpr uint64_t kSumOffset = 8;
constexpr uint64_t kEndOffset = 16;
constexpr uint32_t kSampleCountAlignment = 16;

void signal(RingState& state, Event event) {
  switch (event) {
    case Event::start_compute_ctrs:
      return execute(state, pm4::CpEventWrite{pm4::Event::start_compute_ctrs});
    case Event::stop_compute_ctrs:
      return execute(state, pm4::CpEventWrite{pm4::Event::stop_compute_ctrs});
    case Event::zpass_done:
      return execute(state, pm4::CpEventWrite{pm4::Event::zpass_done});
    case Event::ccu_resolve:
      return resolve(state);
    case Event::rb_done_ts:
    case Event::cache_flush_ts:
      return state.job.report(Check::packet, "this event needs an address");
    default:
      return;
  }
}

void count_samples(RingState& state, const a7xx::CpEventWrite7Address& packet) {
  Job& job = state.job;
  if (packet.event != Event::zpass_done || packet.write ||
      !state.hardware.gpu.can.has_sample_count_event) {
    return job.report(Check::packet, "only zpass_done counts samples, and not on every GPU");
  }
  if (!state.registers.get<pm4::RbSampleCountControl>().copy) return;
  state.check_alignment(packet.address, kSampleCountAlignment);
  const auto at = [&](uint64_t offset, Access access) {
    return job.atomic<uint64_t>(Cache::none, packet.address + offset, access);
  };
  at(packet.at_end ? kEndOffset : 0, Access::write) = state.hardware.samples_passed;
  if (packet.accumulate)
    at(kSumOffset, Access::read_write) += at(kEndOffset, Access::read) - at(0, Access::read);
}

// False, after a report, if the event cannot end in a write.
bool may_write(const RingState& state, Event event, bool write) {
  if (write && (event == Event::rb_done_ts || event == Event::cache_flush_ts)) return true;
  state.job.report(Check::packet, "{}",
                   write ? "writing after this event is not simulated"
                         : "it has an address, and writes nothing");
  return false;
}

}  // namespace

void execute_event(RingState& state, std::span<const uint32_t> body) {
  Job& job = state.job;
  if (body.size() == a7xx::CpEventWrite7::kDwords)
    return signal(state, a7xx::CpEventWrite7::unpack(body.data()).event);
  if (body.size() == a7xx::CpEventWrite7Word::kDwords) {
    const auto packet = a7xx::CpEventWrite7Word::unpack(body.data());
    if (may_write(state, packet.event, packet.write))
      job.atomic<uint32_t>(Cache::none, packet.address, Access::write) = packet.value;
    return;
  }
  const auto packet = a7xx::CpEventWrite7Address::unpack(body.data());
  if (packet.sample_count) return count_samples(state, packet);
  if (packet.source != a7xx::EventSource::clock)
    return job.report(Check::packet, "it lacks the word to write");
  if (may_write(state, packet.event, packet.write))
    job.atomic<uint64_t>(Cache::none, packet.address, Access::write) = read_counter();
}

}  // namespace scoria::sim::adreno
