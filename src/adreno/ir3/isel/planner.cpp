#include "adreno/ir3/isel/planner.h"

#include <algorithm>

#include "compiler/nir/image.h"

namespace scoria::ir3::isel {

Planner::Planner(const adreno::Capabilities& can, const nir::Shader& shader, Facts& facts,
                 nir::RewriteGate& gate)
    : can_(can),
      shader_(shader),
      facts_(facts),
      gate_(gate),
      steps_(shader.arena()),
      open_ifs_(shader.arena()) {
  steps_.reserve(shader.size());
}

std::span<const Step> Planner::run() {
  for (uint32_t index = shader_.size() - 1; index > 0; --index) {
    const Value value{index};
    if (const std::optional<uint32_t> word = facts_.stored_word(value)) {
      push({Opcode::stc, {constant(*word), source(value)}});
    }
    const bool is_alu = info(op(value)).is(nir::kTraitAlu);
    if (!facts_[value].is_read() && (is_alu || !shader_.writes(value))) continue;
    // The steps of one value are pushed in the order in which they run.
    const uint32_t first = steps_.size();
    plan(value);
    if (!is_alu && helpers_may_follow_) helpers_may_follow_ = suits_helpers(value);
    std::reverse(steps_.begin() + std::min(first, steps_.size()), steps_.end());
  }
  return {steps_.data(), steps_.size()};
}

void Planner::plan(Value value) {
  const nir::OpInfo& op_info = info(op(value));
  if (op_info.is(nir::kTraitMarker)) {
    plan_marker(value);
  } else if (op_info.immediate == nir::Immediate::access) {
    plan_memory(value);
  } else if (op_info.is(nir::kTraitImage)) {
    plan_image(value);
  } else if (op_info.is(nir::kTraitDiscard)) {
    plan_discard(value);
  } else if (op_info.is(nir::kTraitSubgroup)) {
    plan_subgroup(value);
  } else if (!op_info.is(nir::kTraitAlu) || op(value) == Op::join_words ||
             word_taken(shader_, value)) {
    plan_other(value);
  } else if (shader_.type(value) == nir::kBool) {
    define(value, match_boolean(value));
  } else if (op(value) == Op::select) {
    define(value, match_select(value));
  } else {
    define(value, op_info.is(nir::kTraitFloating) ? match_float(value) : match_integer(value));
  }
}

void Planner::plan_marker(Value marker) {
  if (op(marker) == Op::end_if) open_ifs_.push_back(steps_.size());
  if (op(marker) == Op::begin_else) facts_[marker].needed = steps_.size() > open_ifs_.back() + 1;
  if (op(marker) == Op::begin_if) {
    const uint32_t first_step = open_ifs_.pop_back();
    if (is_dead_if(shader_.construct_of(marker), first_step)) return steps_.truncate(first_step);
  }
  if (shader_.sources(marker).empty()) {
    push({.result = marker});
  } else {
    plan_branch(marker);
  }
}

// The preamble may have taken all its work.
bool Planner::is_dead_if(const nir::Construct& construct, uint32_t first_step) const {
  constexpr uint32_t kLaterMarkers = 2;
  const auto is_needed = [&](Value phi) { return facts_[phi].is_read() && op(phi) == Op::phi; };
  return steps_.size() == first_step + kLaterMarkers &&
         std::none_of(construct.end_phis.begin(), construct.end_phis.end(), is_needed);
}

void Planner::plan_other(Value value) {
  if (op(value) == Op::argument) return;
  if (op(value) == Op::extract) {
    facts_[input(value, 0)].extracted |= 1 << shader_[value].immediate();
  } else if (const std::optional<unsigned> word = word_taken(shader_, value)) {
    facts_[input(value, 0)].extracted |= 1 << *word;
  } else if (op(value) == Op::buffer_size) {
    return push({.sources = {Source(), Source(), source(input(value, 0), 1)}, .result = value});
  } else {
    for (const Value used : shader_.sources(value)) facts_[used].needed = true;
  }
  if (!info(op(value)).is(nir::kTraitPlaceless)) push({.result = value});
}

void Planner::plan_discard(Value value) {
  plan_predicate(input(value, 0), 0);
  push({.result = value, .leaves = op(value) == Op::terminate_if && !helpers_may_follow_});
}

// Whether a terminated fiber may run it unnoticed. It must not be seen by others, stay in a loop or
// use an address that nothing bounds.
bool Planner::suits_helpers(Value value) const {
  const nir::OpInfo& op_info = info(op(value));
  if (op(value) == Op::end_loop || op_info.is(nir::kTraitSubgroup)) return false;
  if (op_info.immediate != nir::Immediate::access && !op_info.is(nir::kTraitImage) &&
      op(value) != Op::buffer_size) {
    return true;
  }
  const auto is_fixed_descriptor = [&](Value used) {
    return op(used) == Op::vec && shader_.is_constant(input(used, 1));
  };
  const bool has_sampler =
      op_info.is(nir::kTraitImage) && nir::ImageOperation::of(shader_, value).sampler;
  return is_fixed_descriptor(input(value, 0)) &&
         (!has_sampler || is_fixed_descriptor(input(value, 1)));
}

void Planner::push(const Step& step) {
  for (const Source& used : step.sources) facts_[used.value].needed = true;
  steps_.push_back(step);
}

void Planner::define(Value value, Step step) {
  step.result = value;
  push(step);
}

Source Planner::push_temporary(const Step& step, bool half) {
  const Value value = facts_.add(half);
  define(value, step);
  return {value};
}

Source Planner::source(Value value) const {
  if (op(value) != Op::constant && op(value) != Op::undef) return {value};
  return {.bits = op(value) == Op::constant ? low_word(shader_[value].bits()) : 0,
          .half = bits_of(value) == 16};
}

Step Planner::direct(Opcode opcode, Value value) const {
  Step step = {.opcode = opcode, .width = width_of(input(value, 0))};
  for (unsigned index = 0; index < info(op(value)).source_count; ++index) {
    step.sources[index] = source(value, index);
  }
  return step;
}

bool Planner::can_absorb(Value value, Op inner) {
  const ValueFacts& facts = facts_[value];
  return op(value) == inner && facts.uses == 1 && !facts.needed && gate_.allow();
}

// A product also goes away if each of several sums takes it in.
bool Planner::can_absorb_in_sum(Value value, Op inner) {
  const ValueFacts& facts = facts_[value];
  return op(value) == inner && facts.uses == facts.sum_uses && !facts.needed && gate_.allow();
}

std::optional<Planner::Nested> Planner::find_nested(Value value, Op inner) {
  for (unsigned index = 0; index < 2; ++index) {
    if (can_absorb(input(value, index), inner)) {
      return Nested{input(value, index), input(value, 1 - index)};
    }
  }
  return std::nullopt;
}

Step Planner::convert(Source from, isa::Type source_type, isa::Type type) {
  const bool rounds = is_float(type) && (is_half(type) || !is_float(source_type));
  return {Opcode::mov,
          {from},
          AluFields{.type = type,
                    .source_type = source_type,
                    .rounding = rounds ? isa::Rounding::even : isa::Rounding::zero},
          is_half(source_type) ? isa::Width::half : isa::Width::full};
}

}  // namespace scoria::ir3::isel
