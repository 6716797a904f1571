// The packets that signal and wait. Earlier work is always done by the time they run, so an event
// that only drains or flushes has nothing to do but to be well formed.
#include <algorithm>

#include "amd/gfx11/hw/layouts.h"
#include "sim/amd/rules.h"
#include "sim/core/poll.h"

namespace scoria::sim::amd {
namespace {

using pm4::Event;
using pm4::EventIndex;

// Which of the 64-bit counters of SAMPLE_PIPELINESTAT is for compute shaders.
constexpr size_t kComputeCounter = 10;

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
    case Event::pixel_pipe_stat_dump:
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
  const std::span<const Event> missing = rules_of(state).missing_events;
  if (std::find(missing.begin(), missing.end(), event) != missing.end()) {
    state.job.report(Check::packet, "this GPU does not have this event");
  } else if (expected != carried[0] && expected != carried[1]) {
    state.job.report(Check::packet, "this packet cannot carry this event");
  } else if (index != expected) {
    state.job.report(Check::packet, "this event needs the index {}", static_cast<int>(expected));
  } else if (!state.is_graphics() && !works_on_compute_ring(event)) {
    state.job.report(Check::packet, "a compute ring does not have this event");
  }
}

// The first render back end counts all samples.
void write_occlusion_counts(RingState& state, uint64_t address, uint64_t back_ends,
                            uint64_t stride) {
  constexpr uint64_t kValid = uint64_t{1} << 63;
  const uint64_t present = low_mask(state.hardware.gpu.shader_engines * kRenderBackendsPerEngine);
  for_each_bit(back_ends & present, [&](unsigned index) {
    state.job.atomic<uint64_t>(Cache::l2, address + index * stride, Access::write) =
        kValid | (index == 0 ? state.hardware.samples_passed : 0);
  });
}

void dump_pixel_pipe(RingState& state, uint64_t address) {
  if (!state.pixel_pipe_control) {
    return state.job.report(Check::packet, "no pixel_pipe_stat_control came before it");
  }
  const uint32_t words[] = {low_word(*state.pixel_pipe_control),
                            high_word(*state.pixel_pipe_control)};
  const auto control = pm4::gfx11::PixelPipeControl::unpack(words);
  write_occlusion_counts(state, address, control.back_ends, uint64_t{4} << control.stride);
}

void write_pipeline_counters(RingState& state, uint64_t address) {
  state.check_alignment(address, 8);
  std::vector<uint64_t> counters(rules_of(state).pipeline_counters);
  counters[kComputeCounter] = state.hardware.compute_invocations;
  state.job.write(Cache::l2, address, counters.data(), std::span(counters).size_bytes());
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
  constexpr uint64_t kZpassStride = 16;
  switch (packet.event) {
    case Event::zpass_done:
      // The packet has no room for the lowest three bits, which RADV 22 leaves set on gfx9.
      return write_occlusion_counts(state, packet.address & ~uint64_t{7}, UINT64_MAX, kZpassStride);
    case Event::pixel_pipe_stat_control:
      state.pixel_pipe_control = packet.address;
      return;
    case Event::pixel_pipe_stat_dump:
      return dump_pixel_pipe(state, packet.address);
    case Event::sample_pipelinestat:
      return write_pipeline_counters(state, packet.address);
    default:
      return;
  }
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
