// Ifs, loops and their phis.
//
// A VGPR keeps each lane's value by itself, but a lane mask is written whole. So after a divergent
// if, the masks of the two arms are merged by the condition; and a mask that leaves a divergent
// loop is gathered at each break, where only the bits of the lanes still in the loop change.
#include <algorithm>
#include <utility>

#include "amd/aco/isel/emitter.h"

namespace scoria::aco::isel {

using nir::Op;
using nir::Value;

namespace {

constexpr unsigned kThen = 0;
constexpr unsigned kElse = 1;

}  // namespace

void Emitter::emit_marker(const Step& step) {
  switch (shader_.op(step.result)) {
    case Op::begin_if:
      begin_if(step);
      break;
    case Op::begin_else:
      begin_else();
      break;
    case Op::end_if:
      end_if();
      break;
    case Op::begin_loop:
      begin_loop(step.result);
      break;
    case Op::break_if:
      break_if(step);
      break;
    default:
      end_loop();
  }
  scc_ = nir::kNoValue;
}

void Emitter::open_region() {
  region_stack_.push_back(open_regions_.size());
  open_regions_.push_back(true);
}

void Emitter::close_region() { open_regions_[region_stack_.pop_back()] = false; }

bool Emitter::is_empty_between(Value before, Value after) const {
  for (const Value value : values_between(before, after)) {
    if (!info(shader_.op(value)).is(nir::kTraitPlaceless)) return false;
  }
  return true;
}

Operand Emitter::branch_condition(const Step& step) {
  if (facts_.is_divergent(step.result)) return operand(step.sources[0], program_.lane_mask());
  emit_alu(take_step());
  return scc();
}

// Some lane is always elected, and a constant names lanes that exist.
bool Emitter::has_active_lane(Source mask) const {
  if (mask.is_constant()) return mask.bits() != 0 && divergent_depth_ == 0;
  return shader_.op(mask.value()) == Op::elect;
}

// Where the source's path ends.
Operand Emitter::phi_source(Value phi, unsigned index) {
  const Value source = shader_.source(phi, index);
  const RegClass reg_class = class_of(phi);
  const Operand result =
      reg_class.file() == File::scalar ? scalar_or_constant(source) : operand(source);
  if (result.is_undef()) return Operand::undef(reg_class);
  if (!facts_[phi].whole || facts_[source].whole) return result;
  emit_scalar(mask_.both, reg_class, {result, program_.exec()});
  return emit_scalar(mask_.select, reg_class,
                     {operand(kAllOnes, reg_class), operand(kZero, reg_class)});
}

// Before a divergent break. A copy on the edge would need the mask of the leaving lanes, but one
// that is made here for all lanes does no harm.
Operand Emitter::early_phi_source(Value phi, unsigned index) {
  const Operand source = phi_source(phi, index);
  const bool needs_copy = facts_[phi].home == Home::vgpr && !source.is_undef() &&
                          (source.is_constant() || source.file() == File::scalar);
  return needs_copy ? copy(source, File::vector) : source;
}

void Emitter::take_phi_sources(OpenIf& open, unsigned arm) {
  for (size_t index = 0; index < open.sources.size(); ++index) {
    open.sources[index][arm] = phi_source(open.construct->end_phis[index], arm);
  }
}

void Emitter::begin_if(const Step& step) {
  const nir::Construct& construct = shader_.construct_of(step.result);
  OpenIf open = {
      .construct = &construct,
      .divergent = facts_.is_divergent(step.result),
      .has_else = !is_empty_between(construct.middle, construct.end),
      .sources = program_.arena().array<std::array<Operand, 2>>(construct.end_phis.size())};
  open.has_then = !open.has_else || !is_empty_between(construct.begin, construct.middle);
  if (!open.has_then) take_phi_sources(open, kThen);
  if (!open.has_else) take_phi_sources(open, kElse);

  const bool inverted = (step.neg != 0) == open.has_then;
  const bool always_taken = open.divergent && !inverted && has_active_lane(step.sources[0]);
  const bool keeps = construct.control == nir::Control::keep;
  open.branch = {
      .inverted = inverted,
      .remove_if_possible = construct.control == nir::Control::remove || (always_taken && !keeps),
      .never_remove = keeps};
  open.mask = branch_condition(step);
  builder_.begin_if(builder_.branch(open.mask, open.branch), open.divergent);
  ifs_.push_back(open);
  divergent_depth_ += open.divergent;
  open_region();
}

void Emitter::begin_else() {
  OpenIf& open = ifs_.back();
  if (!open.has_then) return;
  take_phi_sources(open, kThen);
  if (!open.has_else) return;
  BranchFields fields = open.branch;
  fields.inverted = false;
  close_region();
  builder_.begin_else(open.divergent ? builder_.else_branch(fields) : nullptr);
  open_region();
}

// To the builder, an if that has only an else arm has only a then arm.
backend::IfPhi Emitter::if_phi(const OpenIf& open, Temp result,
                               std::array<Operand, 2> sources) const {
  if (!open.has_then) std::swap(sources[kThen], sources[kElse]);
  return {result, sources[kThen], sources[kElse]};
}

bool Emitter::merges_by_lane(const OpenIf& open, Value phi) const {
  return open.divergent && facts_[phi].home == Home::mask;
}

void Emitter::end_if() {
  OpenIf open = ifs_.pop_back();
  divergent_depth_ -= open.divergent;
  if (open.has_else) take_phi_sources(open, kElse);
  close_region();
  const Vec<Value>& phis = open.construct->end_phis;
  const Operand no_mask = Operand::undef(program_.lane_mask());
  if_phis_.clear();
  for (size_t index = 0; index < phis.size(); ++index) {
    if (!merges_by_lane(open, phis[index])) {
      if_phis_.push_back(if_phi(open, define_temp(phis[index]), open.sources[index]));
      continue;
    }
    // A mask that an arm made leaves it through a phi of its own.
    for (const unsigned arm : {kThen, kElse}) {
      Operand& source = open.sources[index][arm];
      if (!source.is_temp() || !(arm == kThen ? open.has_then : open.has_else)) continue;
      std::array sources = {no_mask, no_mask};
      sources[arm] = std::exchange(source, program_.new_temp(program_.lane_mask()));
      if_phis_.push_back(if_phi(open, source.temp(), sources));
    }
  }
  builder_.end_if(if_phis_);

  const unsigned inside = open.branch.inverted == open.has_then ? kElse : kThen;
  for (size_t index = 0; index < phis.size(); ++index) {
    if (!merges_by_lane(open, phis[index])) continue;
    const std::array<Operand, 2>& sources = open.sources[index];
    define(phis[index], merge_masks(open.mask, sources[inside], sources[1 - inside]));
  }
}

// The bits of `inside` where `lanes` is set, and those of `outside` elsewhere.
Operand Emitter::merge_masks(Operand lanes, Operand inside, Operand outside) {
  const RegClass mask = program_.lane_mask();
  if (inside.is_undef()) return outside;
  if (outside.is_undef()) return inside;
  if (inside.is_constant()) {
    return emit_scalar(inside.data ? mask_.either : mask_.and_not, mask, {outside, lanes});
  }
  if (outside.is_constant()) {
    return emit_scalar(outside.data ? mask_.or_not : mask_.both, mask, {inside, lanes});
  }
  const Temp set = emit_scalar(mask_.both, mask, {inside, lanes});
  const Temp kept = emit_scalar(mask_.and_not, mask, {outside, lanes});
  return emit_scalar(mask_.either, mask, {set, kept});
}

void Emitter::begin_loop(Value marker) {
  const nir::Construct& construct = shader_.construct_of(marker);
  Arena& arena = program_.arena();
  const std::span<Operand> firsts = arena.array<Operand>(construct.loop_phis.size());
  for (size_t index = 0; index < firsts.size(); ++index) {
    firsts[index] = phi_source(construct.loop_phis[index], 0);
  }
  builder_.begin_loop();
  open_region();
  for (size_t index = 0; index < firsts.size(); ++index) {
    builder_.add_loop_phi(define_temp(construct.loop_phis[index]), firsts[index]);
  }

  const std::span<Exit> exits = arena.array<Exit>(construct.end_phis.size());
  for (size_t index = 0; index < exits.size(); ++index) {
    Exit& exit = exits[index];
    exit.sources = arena.array<Operand>(construct.breaks.size());
    if (!facts_.is_divergent(marker) || facts_[construct.end_phis[index]].home != Home::mask)
      continue;
    exit.gathered = program_.new_temp(program_.lane_mask());
    exit.gathering_phi =
        builder_.add_loop_phi(exit.gathered.temp(), Operand::undef(program_.lane_mask()));
  }
  loops_.push_back({&construct, exits});
  divergent_depth_ += facts_.is_divergent(marker);
}

void Emitter::break_if(const Step& step) {
  OpenLoop& loop = loops_.back();
  const bool divergent = facts_.is_divergent(step.result);
  for (size_t index = 0; index < loop.exits.size(); ++index) {
    Exit& exit = loop.exits[index];
    const Value phi = loop.construct->end_phis[index];
    Operand source = divergent ? early_phi_source(phi, loop.breaks) : phi_source(phi, loop.breaks);
    if (exit.gathered.is_temp()) {
      // The bit of a lane that stays is written again at the break that it takes.
      exit.gathered = merge_masks(program_.exec(), source, exit.gathered);
      source = exit.gathered;
    }
    exit.sources[loop.breaks] = source;
  }
  ++loop.breaks;
  const Operand condition = branch_condition(step);
  builder_.break_if(builder_.branch(condition, {.inverted = step.neg != 0}), divergent);
}

void Emitter::end_loop() {
  const OpenLoop loop = loops_.pop_back();
  const nir::Construct& construct = *loop.construct;
  divergent_depth_ -= facts_.is_divergent(construct.begin);
  for (uint32_t index = 0; index < construct.loop_phis.size(); ++index) {
    builder_.set_loop_phi_source(index, phi_source(construct.loop_phis[index], 1));
  }
  for (const Exit& exit : loop.exits) {
    if (exit.gathered.is_temp()) builder_.set_loop_phi_source(exit.gathering_phi, exit.gathered);
  }
  close_region();
  builder_.end_loop();
  for (size_t index = 0; index < loop.exits.size(); ++index) {
    builder_.add_exit_phi(define_temp(construct.end_phis[index]), loop.exits[index].sources);
  }
}

}  // namespace scoria::aco::isel
