// Comparisons, logic on booleans, selections and the conditions of branches.
//
// A predicate never outlives its block, so a branch compares again, straight into p0.
#include "adreno/ir3/isel/planner.h"
#include "util/error.h"

namespace scoria::ir3::isel {

using enum isa::Opcode;

namespace {

constexpr uint32_t kFloatOne = 0x3f800000;

struct Comparison {
  Opcode opcode;
  isa::Condition condition;
};

Comparison comparison_of(Op op) {
  using enum isa::Condition;
  // clang-format off
  switch (op) {
    case Op::ieq:  return {cmps_s, eq};
    case Op::ine:  return {cmps_s, ne};
    case Op::ilt:  return {cmps_s, lt};
    case Op::ige:  return {cmps_s, ge};
    case Op::ult:  return {cmps_u, lt};
    case Op::uge:  return {cmps_u, ge};
    case Op::feq:  return {cmps_f, eq};
    case Op::fneu: return {cmps_f, ne};
    case Op::flt:  return {cmps_f, lt};
    default:       return {cmps_f, ge};
  }
  // clang-format on
}

Step logic(Opcode opcode, Source first, Source second) {
  return {.opcode = opcode, .sources = {first, second}, .width = isa::Width::either};
}

}  // namespace

Step Planner::match_boolean(Value value) {
  switch (op(value)) {
    case Op::iand:
      return logic(and_b, source(value, 0), source(value, 1));
    case Op::ior:
      return logic(or_b, source(value, 0), source(value, 1));
    case Op::ixor:
      return logic(xor_b, source(value, 0), source(value, 1));
    case Op::inot:
      return logic(xor_b, source(value, 0), constant(1));
    case Op::select:
      facts_[value].half = true;
      return {.opcode = sel_b16,
              .sources = {source(value, 1), source(value, 0), source(value, 2)},
              .width = isa::Width::half};
    default:
      return match_comparison(value);
  }
}

Step Planner::match_comparison(Value value) {
  SCORIA_ASSERT(is_comparison(value));
  const Comparison comparison = comparison_of(op(value));
  Step step = comparison.opcode == cmps_f ? with_float_sources(cmps_f, value)
                                          : direct(comparison.opcode, value);
  step.fields.condition = comparison.condition;
  return step;
}

// A phi stays a half, as one of a loop may have been planned after its source.
Source Planner::full_boolean(Value value) {
  if (!info(op(value)).is(nir::kTraitPhi)) facts_[value].half = false;
  return source(value);
}

Planner::Condition Planner::strip_not(Value value) {
  bool inverted = false;
  for (; op(value) == Op::inot && gate_.allow(); value = input(value, 0)) inverted = !inverted;
  return {value, inverted};
}

Step Planner::match_select(Value value) {
  const Condition condition = strip_not(input(value, 0));
  const Value if_true = input(value, condition.inverted ? 2 : 1);
  const Value if_false = input(value, condition.inverted ? 1 : 2);
  if (width_of(value) == isa::Width::half) {
    return {sel_b16,
            {source(if_true), source(condition.value), source(if_false)},
            AluFields(),
            isa::Width::half};
  }
  if (const std::optional<Step> step = match_select_of_flag(condition.value, if_true, if_false)) {
    return *step;
  }
  // sel tests any word against zero.
  const Op test = op(condition.value);
  if ((test == Op::ine || test == Op::ieq) && is_constant(input(condition.value, 1), 0) &&
      bits_of(input(condition.value, 0)) == 32 && gate_.allow()) {
    Step step = {sel_b32, {source(if_true), source(condition.value, 0), source(if_false)}};
    if (test == Op::ieq) std::swap(step.sources[0], step.sources[2]);
    return step;
  }
  return {sel_b32, {source(if_true), full_boolean(condition.value), source(if_false)}};
}

// Where the boolean's own 0 or 1 will do.
std::optional<Step> Planner::match_select_of_flag(Value condition, Value if_true, Value if_false) {
  if (is_constant(if_false, 0) && is_constant(if_true, 1) && gate_.allow()) {
    if (is_comparison(condition) && can_absorb(condition, op(condition))) {
      return match_comparison(condition);
    }
    return Step{mov, {full_boolean(condition)}};
  }
  if (is_constant(if_false, 0) && is_constant(if_true, kFloatOne) && gate_.allow()) {
    return convert(full_boolean(condition), isa::Type::u32, isa::Type::f32);
  }
  if (op(if_true) == Op::iadd && input(if_true, 0) == if_false &&
      is_constant(input(if_true, 1), 1) && gate_.allow()) {
    return Step{add_u, {source(if_false), full_boolean(condition)}};
  }
  return std::nullopt;
}

void Planner::plan_branch(Value marker) {
  const Condition condition = strip_not(input(marker, 0));
  const Op combines = op(condition.value);
  Step branch = {.result = marker};
  if (combines == Op::elect && op(marker) == Op::begin_if && !condition.inverted &&
      sees_lanes_of(condition.value, marker) && can_absorb(condition.value, combines)) {
    branch.test = Test::elected;
  } else if (combines == Op::any_lane && sees_lanes_of(condition.value, marker) &&
             can_absorb(condition.value, combines)) {
    const Condition tested = strip_not(input(condition.value, 0));
    plan_predicate(tested.value, 0);
    branch.test = condition.inverted ? Test::all_fibers : Test::any_fiber;
    branch.predicate = tested.inverted != condition.inverted;
  } else if ((combines == Op::iand || combines == Op::ior) && compares(input(condition.value, 0)) &&
             compares(input(condition.value, 1)) && can_absorb(condition.value, combines)) {
    branch.test = (combines == Op::iand) != condition.inverted ? Test::both : Test::either;
    for (uint8_t index = 0; index < 2; ++index) {
      const Condition part = strip_not(input(condition.value, index));
      plan_predicate(part.value, index);
      branch.predicate |= (part.inverted != condition.inverted) << index;
    }
  } else {
    plan_predicate(condition.value, 0);
    branch.predicate = condition.inverted;
  }
  push(branch);
}

bool Planner::compares(Value value) const {
  return is_comparison(op(value) == Op::inot ? input(value, 0) : value);
}

void Planner::plan_predicate(Value value, uint8_t predicate) {
  const Op combines = op(value);
  const bool is_logic = combines == Op::iand || combines == Op::ior || combines == Op::ixor;
  Step step;
  if (is_logic ? can_absorb(value, combines) : is_comparison(value) && gate_.allow()) {
    step = match_boolean(value);
  } else {
    step = logic(cmps_s, source(value), constant(0));
    step.fields.condition = isa::Condition::ne;
  }
  step.predicate = predicate;
  push(step);
}

}  // namespace scoria::ir3::isel
