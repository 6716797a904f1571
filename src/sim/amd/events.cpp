// The packets that signal and wait. Earlier work is always done by the time they run, so an event
// that only drains or flushes has nothing to do but to be well formed.
#include "sim/amd/packets.h"
#include "sim/core/poll.h"

namespace scoria::sim::amd {
namespace {

using pm4::Event;
using pm4::EventIndex;

// SAMPLE_PIPELINESTAT writes these 64-bit counters, of which the last is for compute shaders.
constexpr size_t kPipelineCounters = 11;

// The index tells the firmware how to handle the event, so each event has its own.
EventIndex index_of(Event event) {
  switch (event) {
    case Event::cs_partial_flush:
    case Event::vs_partial_flush:
    case Event::ps_partial_flush:
      return EventIndex::partial_flush;
    case Event::cache_flush_ts:
    case Event::cache_flush_and_inv_ts:
    case Event::bottom_of_pipe_ts:
    case Event::flush_and_inv_db_data_ts:
    case Event::flush_and_inv_cb_data_ts:
      return EventIndex::end_of_pipe;
    case Event::cs_done:
    case Event::ps_done:
      return EventIndex::end_of_shader;
    case Event::sample_pipelinestat:
      return EventIndex::sample_pipelinestat;
    case Event::pixel_pipe_stat_control:
    case Event::zpass_done:
      return EventIndex::pixel_pipe;
    default:
      return EventIndex::other;
  }
}

bool works_on_compute_ring(Event event) {
  switch (event) {
    case Event::cs_partial_flush:
    case Event::cs_done:
    case Event::cache_flush_ts:
    case Event::cache_flush_and_inv_ts:
    case Event::bottom_of_pipe_ts:
    case Event::pipelinestat_start:
    case Event::pipelinestat_stop:
    case Event::sample_pipelinestat:
      return true;
    default:
      return false;
  }
}

// `carried` are the two kinds of event that this packet can carry.
void check_event(const RingState& state, Event event, EventIndex index,
                 std::array<EventIndex, 2> carried) {
  const EventIndex expected = index_of(event);
  if (expected != carried[0] && expected != carried[1]) {
    state.job.report(Check::packet, "this packet cannot carry this event");
  } else if (index != expected) {
    state.job.report(Check::packet, "this event needs the index {}", static_cast<int>(expected));
  } else if (!state.is_graphics() && !works_on_compute_ring(event)) {
    state.job.report(Check::packet, "a compute ring does not have this event");
  }
}

// The first render back end counts all samples.
void write_occlusion_counts(RingState& state, uint64_t address) {
  constexpr uint64_t kValid = uint64_t{1} << 63;
  constexpr uint64_t kStride = 16;
  const uint32_t back_ends = state.hardware.gpu.shader_engines * kRenderBackendsPerEngine;
  for (uint32_t index = 0; index < back_ends; ++index) {
    state.job.atomic<uint64_t>(Cache::l2, address + index * kStride, Access::write) =
        kValid | (index == 0 ? state.hardware.samples_passed : 0);
  }
}

}  // namespace

void execute(RingState& state, const pm4::EventWrite& packet) {
  check_event(state, packet.event, packet.index, {EventIndex::other, EventIndex::partial_flush});
  if (packet.event == Event::pipelinestat_start) state.hardware.counts_invocations = true;
  if (packet.event == Event::pipelinestat_stop) state.hardware.counts_invocations = false;
}

void execute(RingState& state, const pm4::EventWriteSample& packet) {
  check_event(state, packet.event, packet.index,
              {EventIndex::sample_pipelinestat, EventIndex::pixel_pipe});
  if (packet.event == Event::zpass_done) write_occlusion_counts(state, packet.address);
  if (packet.event != Event::sample_pipelinestat) return;
  state.check_alignment(packet.address, 8);
  std::array<uint64_t, kPipelineCounters> counters = {};
  counters.back() = state.hardware.compute_invocations;
  state.job.store(Cache::l2, packet.address, counters);
}

void execute(RingState& state, const pm4::ReleaseMem& packet) {
  check_event(state, packet.event, packet.index,
              {EventIndex::end_of_pipe, EventIndex::end_of_shader});
  if (packet.data == pm4::ReleaseData::none) return;
  const Cache cache = packet.destination == pm4::ReleaseDestination::l2 ? Cache::l2 : Cache::none;
  if (packet.data == pm4::ReleaseData::value32) {
    state.job.atomic<uint32_t>(cache, packet.address, Access::write) = low_word(packet.value);
  } else {
    state.job.atomic<uint64_t>(cache, packet.address, Access::write) =
        packet.data == pm4::ReleaseData::timestamp ? read_counter() : packet.value;
  }
}

void execute(RingState& state, const pm4::WaitRegMem& packet) {
  if (packet.space != pm4::WaitSpace::memory) {
    return state.job.report(Check::packet, "waiting for a register is not simulated");
  }
  wait_for_word(state.job, Cache::l2, packet.address, packet.mask, packet.compare,
                packet.reference);
}

}  // namespace scoria::sim::amd
