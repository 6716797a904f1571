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
using scoria::isel::kElse;
using scoria::isel::kThen;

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
      end_loop(step.result);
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

void Emitter::begin_if(const Step& step) {
  const nir::Construct& construct = shader_.construct_of(step.result);
  const bool divergent = facts_.is_divergent(step.result);
  const bool has_else = !is_empty_between(construct.middle, construct.end);
  const bool has_then = !has_else || !is_empty_between(construct.begin, construct.middle);
  constructs_.enter_if(construct, has_then, has_else);

  const bool inverted = (step.neg != 0) == has_then;
  const bool always_taken = divergent && !inverted && has_active_lane(step.sources[0]);
  const bool keeps = construct.control == nir::Control::keep;
  const BranchFields fields = {
      .inverted = inverted,
      .remove_if_possible = construct.control == nir::Control::remove || (always_taken && !keeps),
      .never_remove = keeps};
  const Operand mask = branch_condition(step);
  builder_.begin_if(builder_.branch(mask, fields), divergent);
  ifs_.push_back({mask, fields, divergent});
  divergent_depth_ += divergent;
  open_region();
}

void Emitter::begin_else() {
  if (!constructs_.leave_then()) return;
  BranchFields fields = ifs_.back().fields;
  fields.inverted = false;
  close_region();
  builder_.begin_else(ifs_.back().divergent ? builder_.else_branch(fields) : nullptr);
  open_region();
}

bool Emitter::merges_by_lane(const IfBranch& branch, Value phi) const {
  return branch.divergent && facts_[phi].home == Home::mask;
}

void Emitter::end_if() {
  const IfBranch branch = ifs_.pop_back();
  divergent_depth_ -= branch.divergent;
  const OpenIf open = constructs_.leave_if();
  close_region();
  const Vec<Value>& phis = open.construct->end_phis;
  const Operand no_mask = Operand::undef(program_.lane_mask());
  if_phis_.clear();
  for (size_t index = 0; index < phis.size(); ++index) {
    if (!merges_by_lane(branch, phis[index])) {
      if_phis_.push_back(open.phi(define_temp(phis[index]), open.sources[index]));
      continue;
    }
    // A mask that an arm made leaves it through a phi of its own.
    for (const unsigned arm : {kThen, kElse}) {
      Operand& source = open.sources[index][arm];
      if (!source.is_temp() || !(arm == kThen ? open.has_then : open.has_else)) continue;
      std::array sources = {no_mask, no_mask};
      sources[arm] = std::exchange(source, program_.new_temp(program_.lane_mask()));
      if_phis_.push_back(open.phi(source.temp(), sources));
    }
  }
  builder_.end_if(if_phis_);

  const unsigned inside = branch.fields.inverted == open.has_then ? kElse : kThen;
  for (size_t index = 0; index < phis.size(); ++index) {
    if (!merges_by_lane(branch, phis[index])) continue;
    const std::array<Operand, 2>& sources = open.sources[index];
    define(phis[index], merge_masks(branch.mask, sources[inside], sources[1 - inside]));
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
  const bool divergent = facts_.is_divergent(marker);
  constructs_.begin_loop(construct);
  open_region();

  const std::span<Gathering> exits = program_.arena().array<Gathering>(construct.end_phis.size());
  for (size_t index = 0; index < exits.size(); ++index) {
    if (!divergent || facts_[construct.end_phis[index]].home != Home::mask) continue;
    const Temp mask = program_.new_temp(program_.lane_mask());
    exits[index] = {mask, builder_.add_loop_phi(mask, Operand::undef(program_.lane_mask()))};
  }
  loops_.push_back(exits);
  divergent_depth_ += divergent;
}

void Emitter::break_if(const Step& step) {
  const bool divergent = facts_.is_divergent(step.result);
  constructs_.take_exit_sources([&](uint32_t exit, Value phi, uint32_t index) {
    const Operand source = divergent ? early_phi_source(phi, index) : phi_source(phi, index);
    Operand& gathered = loops_.back()[exit].mask;
    // The bit of a lane that stays is written again at the break that it takes.
    if (gathered.is_temp()) return gathered = merge_masks(program_.exec(), source, gathered);
    return source;
  });
  const Operand condition = branch_condition(step);
  builder_.break_if(builder_.branch(condition, {.inverted = step.neg != 0}), divergent);
}

void Emitter::end_loop(Value marker) {
  const nir::Construct& construct = shader_.construct_of(marker);
  // The builder needs a break even in a loop that never ends.
  if (construct.breaks.empty()) {
    builder_.emit(Opcode::s_cmp_lg_u32, {}, {Operand::constant(0), Operand::constant(0)});
    builder_.break_if(builder_.branch(scc(), {}), false);
  }
  divergent_depth_ -= facts_.is_divergent(construct.begin);
  for (const Gathering& exit : loops_.pop_back()) {
    if (exit.mask.is_temp()) builder_.set_loop_phi_source(exit.phi, exit.mask);
  }
  constructs_.end_loop();
  close_region();
}

}  // namespace scoria::aco::isel
