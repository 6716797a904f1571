#include "sim/amd/shader/wave.h"

#include <algorithm>
#include <cstring>

#include "amd/hw/isa/assembly.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {
namespace {

void write_block(uint32_t* __restrict to, const uint32_t* __restrict from, uint32_t lanes) {
  for (unsigned lane = 0; lane < kBlockLanes; ++lane) {
    const uint32_t keep = (lanes & kBlockBits[lane]) == 0 ? ~0U : 0;
    to[lane] = (to[lane] & keep) | (from[lane] & ~keep);
  }
}

}  // namespace

void Wave::set_vector(unsigned code, const Lanes& values, LaneMask lanes) {
  Lanes& target = writable_vector(code, lanes);
  if (&target == &values) return;
  for (unsigned first = 0; first < size; first += kBlockLanes) {
    const uint32_t block = low_word(lanes >> first);
    if (block == 0) continue;
    if (block == UINT32_MAX) {
      std::memcpy(&target[first], &values[first], kBlockLanes * sizeof(uint32_t));
    } else {
      write_block(&target[first], &values[first], block);
    }
  }
}

void Wave::mirror_shared_registers() {
  const RegisterRange result = step->results[0].range();
  const unsigned first = std::max(result.first, isa::vgpr(program->vgprs));
  const LaneMask lanes = last_written_lanes;
  for (unsigned code = first; code < result.first + result.count; ++code) {
    Lanes& values = writable_vector(code, lanes | std::rotl(lanes, kBlockLanes));
    for (unsigned low = 0; low < kBlockLanes; ++low) {
      // The upper half of a wave runs last.
      const unsigned high = low + kBlockLanes;
      values[low] = values[high] = values[lanes & lane_bit(high) ? high : low];
    }
  }
}

void Wave::check_not_in_flight(RegisterRange range, LaneMask lanes, Queue ordered) const {
  if (const auto conflict = scoreboard.find(range, lanes, ordered)) {
    const bool exported = conflict->queue == Queue::exports;
    const bool shared = conflict->queue == Queue::lds || conflict->queue == Queue::scalar_load;
    job->report(Check::wait,
                "{} is used while the {} at offset {:#x} may be in flight: s_waitcnt {} is "
                "missing or too high",
                isa::register_name(conflict->code, 1), exported ? "export" : "load",
                conflict->address - program->address,
                exported || conflict->queue == Queue::parameter_load ? "expcnt"
                : shared                                             ? "lgkmcnt"
                                                                     : "vmcnt");
  }
}

void Wave::check_written(RegisterRange range) const {
  for (isa::Code code = range.first; code < range.first + range.count; ++code) {
    if (isa::is_vgpr(code)) {
      const LaneMask unwritten = exec() & ~written_lanes[code - isa::kFirstVgpr];
      if (unwritten == 0) continue;
      job->report(Check::undefined, "lane {} of {} was never written", std::countr_zero(unwritten),
                  isa::register_name(code, 1));
    } else if (isa::is_scalar_register(code) && range.first != isa::kNull && !written_sgprs[code]) {
      job->report(Check::undefined, "{} was never written", isa::register_name(code, 1));
    }
  }
}

}  // namespace scoria::sim::amd
