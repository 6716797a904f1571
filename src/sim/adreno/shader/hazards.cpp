#include "sim/adreno/shader/hazards.h"

#include <algorithm>

#include "adreno/hw/isa/assembly.h"
#include "sim/adreno/a6xx/timing.h"
#include "sim/adreno/a7xx/timing.h"
#include "sim/core/job.h"

namespace scoria::sim::adreno {
namespace {

std::string name(Register reg) { return isa::register_name(reg.number, reg.half); }

constexpr uint32_t offset(uint32_t position) { return position * sizeof(uint64_t); }

// A shared register has one value, whoever uses it.
Fibers affected(Register reg, Fibers fibers) {
  return isa::is_shared(reg.number) ? kAllFibers : fibers;
}

}  // namespace

const Timing& timing_of(const scoria::adreno::Gpu& gpu) {
  static constexpr Timing kTimings[] = {kA6xxTiming, kA7xxTiming};
  return kTimings[static_cast<size_t>(gpu.generation)];
}

void Hazards::reset(Job& job, const Timing& timing, unsigned footprint) {
  timing_ = timing;
  early_ = false;
  job_ = &job;
  // Unless the count check stops at them, the registers beyond the footprint are in use too.
  if (job.options().severity(Check::count) != Severity::stop) footprint = isa::kFirstShared;
  std::fill_n(histories_.begin(), 2 * footprint, History{});
  std::fill(histories_.begin() + 2 * ptrdiff_t{isa::kFirstShared}, histories_.end(), History{});
  late_sources_.clear();
  ss_constants_.clear();
  sy_constants_.clear();
  cycle_ = nops_until_ = timing_.full;
  last_ss_ = last_sy_ = last_fence_ = time_ = 0;
}

void Hazards::begin(const Step& step, uint32_t position) {
  step_ = &step;
  position_ = position;
  // What this instruction starts comes after its own flags.
  if (step.instruction.ss) {
    last_ss_ = time_;
    ss_constants_.clear();
  }
  if (step.instruction.sy) {
    last_sy_ = time_;
    sy_constants_.clear();
  }
  ++time_;
  if (cycle_ < nops_until_ && step.instruction.opcode != isa::Opcode::nop) {
    job_->report(Check::delay, "a change of predication needs {} more nops", nops_until_ - cycle_);
    nops_until_ = 0;
  }
  if (step.behaviour->accesses_memory && last_fence_ > std::min(last_ss_, last_sy_)) {
    job_->report(Check::wait, "it may pass the last bar or fence: {} is missing",
                 last_fence_ > last_ss_ ? "(ss)" : "(sy)");
    last_fence_ = 0;
  }
}

void Hazards::end() {
  if (late_sources_.empty()) return;
  const Behaviour& behaviour = *step_->behaviour;
  const bool needs_ss =
      behaviour.reads_until_ss || step_->shared_result || behaviour.kernel != nullptr;
  const Pending kind = step_->unit == Unit::scalar_alu ? scalar_source
                       : needs_ss                      ? ss_source
                                                       : load_source;
  for (const auto& [reg, fibers] : late_sources_) note(reg, fibers, kind);
  late_sources_.clear();
}

uint64_t Hazards::last_wait(Pending kind) const {
  if (kind == load_source) return std::max(last_ss_, last_sy_);
  return kind == sy_result ? last_sy_ : last_ss_;
}

void Hazards::note(Register reg, Fibers fibers, Pending kind) {
  for (unsigned half = reg.first_half(); half < reg.end_half(); ++half) {
    Use& use = uses_[half][kind];
    const bool pending = (histories_[half].pending >> kind & 1) != 0 && use.time > last_wait(kind);
    use = {fibers | (pending ? use.fibers : 0), time_, position_};
    histories_[half].pending |= 1U << kind;
  }
}

void Hazards::check_pending(Register reg, unsigned half, Fibers fibers, unsigned kinds) {
  uint8_t& pending = histories_[half].pending;
  for_each_bit(pending & kinds, [&](unsigned index) {
    const auto kind = static_cast<Pending>(index);
    const Use& use = uses_[half][kind];
    if (use.time > last_wait(kind)) {
      if ((use.fibers & fibers) == 0 || use.time == time_) return;
      job_->report(Check::wait,
                   "{} may still be {} by the instruction at offset {:#x}: {} is missing",
                   name(reg), kind < ss_source ? "written" : "read", offset(use.position),
                   kind == sy_result ? "(sy)" : "(ss)");
    }
    pending &= ~(1U << kind);
  });
}

unsigned Hazards::awaited_results(Register reg) const {
  const unsigned all = low_mask(ss_source);
  if (step_->unit != Unit::scalar_alu) return all;
  return all & ~(1U << (reg.half ? scalar_half_result : scalar_full_result));
}

void Hazards::check_delay(Register reg, const History& history, unsigned lateness) const {
  const bool forwarded = step_->unit != Unit::other && reg.number < isa::kRegisterCount &&
                         history.written_as_half == reg.half;
  const unsigned needed = (forwarded ? timing_.forwarded : timing_.full) - lateness;
  const uint64_t passed = cycle_ - history.written_in_cycle;
  if (passed < needed) {
    job_->report(Check::delay,
                 "{} needs {} delay slots after the instruction at offset {:#x}, and has {}",
                 name(reg), needed, offset(history.written_at), passed);
  }
}

void Hazards::read(Register reg, Fibers fibers, unsigned lateness) {
  fibers = affected(reg, fibers);
  for (unsigned half = reg.first_half(); half < reg.end_half(); ++half) {
    const History& history = histories_[half];
    if (history.pending != 0) check_pending(reg, half, fibers, awaited_results(reg));
    if (cycle_ - history.written_in_cycle < timing_.full && (history.last_written & fibers) != 0)
      check_delay(reg, history, lateness);
  }
  const Behaviour& behaviour = *step_->behaviour;
  if (behaviour.wait != Wait::none || behaviour.reads_until_ss || step_->shared_result)
    late_sources_.emplace_back(reg, fibers);
}

void Hazards::check_early_write(Register reg) const {
  if (isa::is_predicate(reg.number) || reg.number == isa::kA0)
    job_->report(Check::opcode, "an early preamble cannot use {}", name(reg));
  if (reg.number == isa::kA1 && !step_->instruction.sources[0].advances)
    job_->report(Check::opcode, "in an early preamble, mova1 needs (r) on its source");
}

void Hazards::write(Register reg, Fibers fibers) {
  if (early_) check_early_write(reg);
  const bool awaits_ss = step_->shared_result || (early_ && reg.number == isa::kA1);
  fibers = affected(reg, fibers);
  const bool scalar = step_->unit == Unit::scalar_alu;
  const unsigned kinds = awaited_results(reg) | 1U << ss_source | 1U << load_source |
                         (scalar ? 0 : 1U << scalar_source);
  const bool has_delay = step_->unit == Unit::vector_alu && !awaits_ss;
  for (unsigned half = reg.first_half(); half < reg.end_half(); ++half) {
    History& history = histories_[half];
    if (history.pending != 0) check_pending(reg, half, fibers, kinds);
    history.written_as_half = reg.half;
    history.written_at = position_;
    history.written_in_cycle = has_delay ? cycle_ : 0;
    history.last_written = fibers;
    history.ever_written |= fibers;
  }
  const Wait wait = step_->behaviour->wait;
  if (wait == Wait::sy) note(reg, fibers, sy_result);
  if (scalar) {
    note(reg, fibers, reg.half ? scalar_half_result : scalar_full_result);
  } else if (wait == Wait::ss || awaits_ss) {
    note(reg, fibers, ss_result);
  }
}

void Hazards::preload(Register reg, Fibers fibers) {
  for (unsigned half = reg.first_half(); half < reg.end_half(); ++half) {
    histories_[half].written_as_half = reg.half;
    histories_[half].ever_written |= affected(reg, fibers);
  }
}

void Hazards::preload_late(Register reg, Fibers fibers) {
  time_ = 1;
  position_ = 0;
  preload(reg, fibers);
  note(reg, fibers, sy_result);
}

void Hazards::check_output(Register reg, Fibers fibers) {
  for (unsigned half = reg.first_half(); half < reg.end_half(); ++half)
    check_pending(reg, half, fibers, low_mask(ss_source));
}

void Hazards::check_written(Register reg, Fibers fibers) const {
  const Fibers missing = fibers & ~(histories_[reg.first_half()].ever_written &
                                    histories_[reg.end_half() - 1].ever_written);
  if (missing != 0)
    job_->report(Check::undefined, "{} was never written in fiber {}", name(reg),
                 first_fiber(missing));
}

bool Hazards::holds_value(Register reg, unsigned fiber) const {
  for (unsigned half = reg.first_half(); half < reg.end_half(); ++half) {
    const History& history = histories_[half];
    if (!has_fiber(history.ever_written, fiber) || history.written_as_half != reg.half)
      return false;
  }
  return true;
}

void Hazards::read_constant(unsigned index) const {
  for (const auto* writes : {&ss_constants_, &sy_constants_}) {
    for (const ConstantWrite& write : *writes) {
      if (index < write.first || index >= write.end) continue;
      job_->report(Check::wait,
                   "c{}.{} may still be written by the instruction at offset {:#x}: {} is missing",
                   index / 4, "xyzw"[index % 4], offset(write.position),
                   writes == &ss_constants_ ? "(ss)" : "(sy)");
    }
  }
}

void Hazards::write_constants(unsigned first, unsigned count) {
  auto& writes = step_->behaviour->wait == Wait::sy ? sy_constants_ : ss_constants_;
  writes.push_back({first, first + count, position_});
}

void Hazards::check_constants_are_done() const {
  if (!ss_constants_.empty()) read_constant(ss_constants_[0].first);
  if (!sy_constants_.empty()) read_constant(sy_constants_[0].first);
}

void Hazards::fence() { last_fence_ = time_; }

}  // namespace scoria::sim::adreno
