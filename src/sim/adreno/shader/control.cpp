// Categories 0 and 7. Where a branch divides the fibers, those with the later destination are
// parked. The wave always goes on at the earliest instruction that any of its fibers has to run,
// and notices parked fibers only at an instruction with (jp).
#include <algorithm>

#include "sim/adreno/shader/wave.h"
#include "sim/core/job.h"

namespace scoria::sim::adreno {
namespace {

using isa::Opcode;
using Predication = Wave::Predication;

constexpr unsigned kNopsAfterSwitch = 5;
constexpr unsigned kNopsAfterPredication = 7;
constexpr unsigned kGetlastCluster = 8;  // Whatever the instruction says.

void update_active(Wave& wave) {
  isa::Operand predicate = isa::reg(isa::kFirstPredicate);
  predicate.neg = wave.predication == Predication::if_false;
  wave.set_active(wave.predication == Predication::none ? wave.running
                                                        : wave.test(predicate, wave.running));
}

void park(Wave& wave, Fibers fibers, uint32_t position) {
  wave.running &= ~fibers;
  const auto place =
      std::find_if(wave.parked.begin(), wave.parked.end(),
                   [&](const Wave::Parked& parked) { return parked.position <= position; });
  if (place != wave.parked.end() && place->position == position) {
    place->fibers |= fibers;
    return;
  }
  wave.parked.insert(place, {position, fibers});
  if (wave.parked.size() > wave.stage().branch_stack) {
    wave.job().report(Check::count,
                      "fibers are parked at {} places, and the branch stack has {} entries",
                      wave.parked.size(), wave.stage().branch_stack);
  }
}

void branch(Wave& wave, const Step& step, Fibers taking) {
  if (wave.predication != Predication::none)
    wave.job().stop("opcode check: a branch while predication is on");
  const uint32_t target = wave.position + step.instruction.offset;
  if (taking == 0 || target == wave.next_position) return;
  if (taking == wave.running) {
    wave.next_position = target;
  } else if (target > wave.next_position) {
    park(wave, taking, target);
  } else {
    park(wave, wave.running & ~taking, wave.next_position);
    wave.next_position = target;
  }
  if (!wave.parked.empty() && wave.parked.back().position < wave.next_position) {
    park(wave, wave.running, wave.next_position);
    wave.next_position = wave.parked.back().position;
  }
  wave.set_active(wave.running);
}

Fibers test(Wave& wave, const Step& step, unsigned slot) {
  return wave.test(step.instruction.sources[slot], wave.running);
}

// Unlike the plain branches, these fill a delay slot.
void choose(Wave& wave, const Step& step, Fibers taking) {
  wave.hazards.pass(1);
  branch(wave, step, taking);
}

void get_last(Wave& wave, const Step& step) {
  const unsigned first = first_fiber(wave.running) / kGetlastCluster * kGetlastCluster;
  const Fibers cluster = wave.running & first_fibers(kGetlastCluster) << first;
  choose(wave, step, cluster & ~fiber_bit(last_fiber(cluster)));
}

void start_preamble(Wave& wave, const Step& step) {
  const bool first = wave.core->preamble == Core::Preamble::not_started;
  if (first) wave.core->preamble = Core::Preamble::running;
  if (first && wave.stage().early_preamble) {
    wave.footprint = 0;
    wave.hazards.set_early(true);
  }
  choose(wave, step, first ? 0 : wave.running);
}

void end_preamble(Wave& wave, const Step& /*step*/) {
  if (wave.core->preamble != Core::Preamble::running)
    wave.job().report(Check::opcode, "no preamble is running");
  if (wave.core->lone_stsc)
    wave.job().report(Check::opcode, "on this GPU each stsc must be issued twice");
  wave.hazards.check_constants_are_done();
  wave.footprint = wave.core->footprint;
  wave.hazards.set_early(false);
  wave.hazards.pass(1);
  wave.core->preamble = Core::Preamble::done;
}

template <Predication kMode>
void predicate(Wave& wave, const Step& /*step*/) {
  const bool was_on = wave.predication != Predication::none;
  wave.predication = kMode;
  update_active(wave);
  wave.hazards.pass(1);
  const scoria::adreno::Capabilities& can = wave.core->gpu.can;
  const bool ends = kMode == Predication::none;
  if (was_on && (ends ? can.needs_nops_after_prede : can.needs_nops_between_pred_arms))
    wave.hazards.demand_nops(ends ? kNopsAfterPredication : kNopsAfterSwitch);
}

void check_not_in_preamble(const Wave& wave) {
  if (wave.core->preamble == Core::Preamble::running)
    wave.job().stop("opcode check: the other waves wait for shpe, so this would hang");
}

void end(Wave& wave, const Step& /*step*/) {
  check_not_in_preamble(wave);
  if (!wave.parked.empty()) {
    wave.job().report(Check::reconvergence, "the wave ends while fibers are parked at offset {:#x}",
                      wave.parked.back().position * sizeof(uint64_t));
  }
  if (wave.core->has_varyings && !wave.pixels.varyings_released)
    wave.job().report(Check::opcode, "the wave ends, and no (ei) has released its varyings");
  if (wave.stage().early_preamble && wave.core->preamble != Core::Preamble::done)
    wave.job().report(Check::reg, "the stage has an early preamble, and the shader has none");
  if (wave.stage().kind == Stage::Kind::compute && wave.core->gpu.can.locks_compute_end &&
      wave.lock != Wave::Lock::released) {
    wave.job().report(Check::opcode, "a compute shader must end with lock and unlock");
  }
  wave.status = Wave::Status::ended;
}

void barrier(Wave& wave, const Step& /*step*/) {
  check_not_in_preamble(wave);
  const Core& core = *wave.core;
  if (core.workgroup_waves > core.resident_waves) {
    wave.job().report(
        Check::count,
        "the barrier would hang: of the workgroup's {} waves only {} can be resident at once",
        core.workgroup_waves, core.resident_waves);
  }
  wave.hazards.fence();
  wave.status = Wave::Status::at_barrier;
}

}  // namespace

void reconverge(Wave& wave) {
  // Turnip may put an (eq)nop before the (jp) at which killed fibers rejoin. They skip it.
  if (wave.step->instruction.eq && !wave.step->instruction.jp && !wave.parked.empty() &&
      wave.parked.back().position == wave.position) {
    const Fibers fibers = wave.parked.back().fibers;
    wave.parked.pop_back();
    return park(wave, fibers, wave.next_position);
  }
  if (!wave.parked.empty() && wave.parked.back().position == wave.position) {
    if (!wave.step->instruction.jp)
      wave.job().report(Check::reconvergence, "fibers are parked here, and (jp) is missing");
    wave.running |= wave.parked.back().fibers;
    wave.parked.pop_back();
  } else if (!wave.step->instruction.jp) {
    return;
  }
  update_active(wave);
}

void end_fibers(Wave& wave, Fibers fibers) {
  if ((wave.pixels.alive & fibers) == 0) return;
  wave.pixels.alive &= ~fibers;
  wave.running &= ~fibers;
  for (Wave::Parked& parked : wave.parked) parked.fibers &= ~fibers;
  std::erase_if(wave.parked, [](const Wave::Parked& parked) { return parked.fibers == 0; });
  wave.set_active(wave.active & ~fibers);
  if (wave.running != 0) return;
  wave.predication = Predication::none;
  if (wave.parked.empty()) {
    wave.status = Wave::Status::ended;
  } else {
    wave.next_position = wave.parked.back().position;
  }
}

void add_control(Behaviours& all) {
  all[Opcode::nop].run = [](Wave& wave, const Step& step) {
    wave.hazards.pass(1 + step.instruction.repeat);
    if (!step.instruction.eq) return;
    check_not_in_preamble(wave);
    wave.pixels.lost_helpers |=
        (wave.pixels.helpers & wave.pixels.alive & ~wave.pixels.killed) != 0;
    end_fibers(wave, wave.pixels.helpers);
  };
  all[Opcode::jump].run = [](Wave& wave, const Step& step) { branch(wave, step, wave.running); };
  all[Opcode::br].run = [](Wave& wave, const Step& step) {
    branch(wave, step, test(wave, step, 0));
  };
  all[Opcode::brao].run = [](Wave& wave, const Step& step) {
    branch(wave, step, test(wave, step, 0) | test(wave, step, 1));
  };
  all[Opcode::braa].run = [](Wave& wave, const Step& step) {
    branch(wave, step, test(wave, step, 0) & test(wave, step, 1));
  };
  all[Opcode::bany].run = [](Wave& wave, const Step& step) {
    choose(wave, step, test(wave, step, 0) != 0 ? wave.running : 0);
  };
  all[Opcode::ball].run = [](Wave& wave, const Step& step) {
    choose(wave, step, test(wave, step, 0) == wave.running ? wave.running : 0);
  };
  all[Opcode::getone].run = [](Wave& wave, const Step& step) {
    choose(wave, step, wave.running & (wave.running - 1));
  };
  all[Opcode::getlast].run = get_last;
  all[Opcode::shps].run = start_preamble;
  all[Opcode::shpe].run = end_preamble;
  all[Opcode::predt].run = predicate<Predication::if_true>;
  all[Opcode::predf].run = predicate<Predication::if_false>;
  all[Opcode::prede].run = predicate<Predication::none>;
  all[Opcode::end].run = end;
  all[Opcode::bar] = {.run = barrier, .accesses_memory = true};
  all[Opcode::fence].run = [](Wave& wave, const Step& /*step*/) { wave.hazards.fence(); };
}

}  // namespace scoria::sim::adreno
