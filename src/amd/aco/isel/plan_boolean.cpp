// Comparisons, logic, selects and the conditions of branches.
//
// scc is never a value. Whatever reads it is preceded by a test that sets it: a scalar comparison
// is made again, and any other condition is taken from its lane mask.
#include <utility>

#include "amd/aco/isel/planner.h"
#include "compiler/nir/evaluate.h"
#include "util/bits.h"

namespace scoria::aco::isel {

using enum isa::Opcode;

namespace {

// For equality the signed and the unsigned vector opcodes are alike. Only the signed ones have RADV
// to vouch for them.
struct Comparison {
  Opcode vector;
  Opcode inverse;
  Opcode scalar = isa::kNoOpcode;
};

constexpr Comparison wide_comparison(Op op) {
  switch (op) {
    case Op::ieq:
      return {v_cmp_eq_i64, v_cmp_ne_i64, s_cmp_eq_u64};
    case Op::ine:
      return {v_cmp_ne_i64, v_cmp_eq_i64, s_cmp_lg_u64};
    case Op::ilt:
      return {v_cmp_lt_i64, v_cmp_ge_i64};
    case Op::ige:
      return {v_cmp_ge_i64, v_cmp_lt_i64};
    case Op::ult:
      return {v_cmp_lt_u64, v_cmp_ge_u64};
    case Op::uge:
      return {v_cmp_ge_u64, v_cmp_lt_u64};
    case Op::feq:
      return {v_cmp_eq_f64, v_cmp_neq_f64};
    case Op::fneu:
      return {v_cmp_neq_f64, v_cmp_eq_f64};
    case Op::flt:
      return {v_cmp_lt_f64, v_cmp_nlt_f64};
    case Op::fge:
      return {v_cmp_ge_f64, v_cmp_nge_f64};
    default:
      return {};
  }
}

constexpr Comparison half_comparison(Op op) {
  switch (op) {
    case Op::feq:
      return {v_cmp_eq_f16, v_cmp_neq_f16};
    case Op::fneu:
      return {v_cmp_neq_f16, v_cmp_eq_f16};
    case Op::flt:
      return {v_cmp_lt_f16, v_cmp_nlt_f16};
    case Op::fge:
      return {v_cmp_ge_f16, v_cmp_nge_f16};
    default:
      return {};
  }
}

constexpr Comparison word_comparison(Op op) {
  switch (op) {
    case Op::ieq:
      return {v_cmp_eq_i32, v_cmp_ne_i32, s_cmp_eq_u32};
    case Op::ine:
      return {v_cmp_ne_i32, v_cmp_eq_i32, s_cmp_lg_u32};
    case Op::ilt:
      return {v_cmp_lt_i32, v_cmp_ge_i32, s_cmp_lt_i32};
    case Op::ige:
      return {v_cmp_ge_i32, v_cmp_lt_i32, s_cmp_ge_i32};
    case Op::ult:
      return {v_cmp_lt_u32, v_cmp_ge_u32, s_cmp_lt_u32};
    case Op::uge:
      return {v_cmp_ge_u32, v_cmp_lt_u32, s_cmp_ge_u32};
    case Op::feq:
      return {v_cmp_eq_f32, v_cmp_neq_f32};
    case Op::fneu:
      return {v_cmp_neq_f32, v_cmp_eq_f32};
    case Op::flt:
      return {v_cmp_lt_f32, v_cmp_nlt_f32};
    case Op::fge:
      return {v_cmp_ge_f32, v_cmp_nge_f32};
    default:
      return {};
  }
}

Comparison comparison(const nir::Shader& shader, Value value) {
  const Op op = shader.op(value);
  const unsigned bits = shader.type(shader.source(value, 0)).bits();
  if (bits == 32) return word_comparison(op);
  return bits == 64 ? wide_comparison(op) : half_comparison(op);
}

}  // namespace

Planner::Stripped Planner::strip_not(Value value) {
  if (shader_.op(value) != Op::inot || !gate_.allow()) return {value};
  return {.value = source(value, 0), .negated = true};
}

// In a workgroup that is one row and one wave, local_id is the lane, and so to compare it with a
// constant gives a constant mask.
Source Planner::mask_source(Value condition) {
  const Op op = shader_.op(condition);
  const std::array<uint32_t, 3>& size = shader_.interface.workgroup_size;
  if (!is_comparison(op) || size[0] > wave_size_ || size[1] * size[2] != 1) return condition;
  const nir::Instr& id = shader_[source(condition, 0)];
  const std::optional<uint32_t> limit = constant(source(condition, 1));
  if (id.op != Op::local_id || id.immediate() != 0 || !limit) return condition;
  uint64_t mask = 0;
  for (uint64_t lane = 0; lane < size[0]; ++lane) {
    mask |= nir::evaluate(op, 1, 32, std::array<uint64_t, 2>{lane, *limit}.data()) << lane;
  }
  // A literal has 32 bits, and instructions differ in how they extend it.
  const uint64_t largest = wave_size_ == 32 ? UINT32_MAX : INT32_MAX;
  return mask <= largest && gate_.allow() ? Source::constant(low_word(mask)) : condition;
}

Planner::Test Planner::match_test(Value condition) {
  const Stripped plain = strip_not(condition);
  Test test = {{mask_.both, {plain.value, Source::exec()}}, plain.negated};
  if (facts_.is_scalar_comparison(plain.value)) {
    if (std::optional<Test> zero_test = match_zero_test(plain.value)) {
      zero_test->inverted ^= plain.negated;
      return *zero_test;
    }
    test.step = direct(comparison(shader_, plain.value).scalar, plain.value);
  } else if (facts_[plain.value].whole) {
    test.step = {mask_.is_not_equal, {plain.value, kZero}};
  }
  test.step.scc = plain.value;
  return test;
}

// The instruction that made the word may well have left the answer in scc.
std::optional<Planner::Test> Planner::match_zero_test(Value value) {
  const Op op = shader_.op(value);
  if ((op != Op::ieq && op != Op::ine) || constant(source(value, 1)) != 0U) return std::nullopt;
  const Value word = source(value, 0);
  Step step = {s_cmp_lg_u32, {word, kZero}};
  if (can_absorb(word, Op::iand)) {
    const uint32_t bit = constant(source(word, 1)).value_or(0);
    step = std::has_single_bit(bit)
               ? Step{s_bitcmp1_b32, {source(word, 0), Source::constant(std::countr_zero(bit))}}
               : direct(s_and_b32, word);
  }
  step.scc = word;
  return Test{step, op == Op::ieq};
}

Step Planner::select_by_scc(Value condition, Source if_true, Source if_false, Opcode opcode) {
  const Test test = match_test(condition);
  push(test.step);
  if (test.inverted) std::swap(if_true, if_false);
  return {opcode, {if_true, if_false}};
}

void Planner::plan_boolean(Value value) {
  const Op op = shader_.op(value);
  if (facts_.is_scalar_comparison(value)) {
    define(value, select_by_scc(value, kAllOnes, kZero, mask_.select));
  } else if (is_comparison(op)) {
    define(value, match_comparison(value, false));
  } else if (op == Op::select) {
    define(value, match_select(value));
  } else if (op == Op::elect) {
    define(value, match_elect());
  } else if (const std::optional<Step> step = match_logic_with_comparison(value)) {
    define(value, *step);
  } else {
    Step logic = match_scalar_logic(value, mask_);
    if (facts_[value].whole) logic.scc = value;
    define(value, logic);
  }
}

void Planner::plan_branch(Value marker) {
  if (facts_.is_divergent(marker)) {
    const Stripped plain = strip_not(source(marker, 0));
    push({.sources = {mask_source(plain.value)}, .result = marker, .neg = plain.negated});
  } else {
    const Test test = match_test(source(marker, 0));
    push({.result = marker, .neg = test.inverted});
    push(test.step);
  }
}

Step Planner::match_comparison(Value value, bool inverted) {
  const Comparison opcodes = comparison(shader_, value);
  return with_modifiers(direct(inverted ? opcodes.inverse : opcodes.vector, value));
}

// An inverted comparison is another comparison, and a scalar one needs no mask of its own to be
// combined with another boolean.
std::optional<Step> Planner::match_logic_with_comparison(Value value) {
  const Op op = shader_.op(value);
  if (op == Op::inot) {
    const Value inner = source(value, 0);
    if (!is_comparison(shader_.op(inner)) || !can_absorb(inner, shader_.op(inner))) return {};
    if (!facts_.is_scalar_comparison(inner)) return match_comparison(inner, true);
    return select_by_scc(inner, kZero, kAllOnes, mask_.select);
  }
  if (op != Op::iand && op != Op::ior) return std::nullopt;
  for (const unsigned index : {1, 0}) {
    const Value condition = source(value, index);
    if (!facts_.is_scalar_comparison(condition) || !can_absorb(condition, shader_.op(condition))) {
      continue;
    }
    const Value other = source(value, 1 - index);
    return op == Op::iand ? select_by_scc(condition, other, kZero, mask_.select)
                          : select_by_scc(condition, kAllOnes, other, mask_.select);
  }
  return std::nullopt;
}

// For lane masks and for uniform words alike.
Step Planner::match_scalar_logic(Value value, const BitwiseOpcodes& opcodes) {
  const Op op = shader_.op(value);
  if (op == Op::inot) {
    const Value inner = source(value, 0);
    if (can_absorb(inner, Op::iand)) return direct(opcodes.not_both, inner);
    if (can_absorb(inner, Op::ior)) return direct(opcodes.neither, inner);
    if (can_absorb(inner, Op::ixor)) return direct(opcodes.same, inner);
    return direct(opcodes.invert, value);
  }
  Stripped a = strip_not(source(value, 0));
  Stripped b = strip_not(source(value, 1));
  if (a.negated && !b.negated) std::swap(a, b);
  // By how many of the sources are inverted.
  std::array choices = {opcodes.differ, opcodes.same, opcodes.differ};
  if (op == Op::iand) choices = {opcodes.both, opcodes.and_not, opcodes.neither};
  if (op == Op::ior) choices = {opcodes.either, opcodes.or_not, opcodes.not_both};
  return {choices[a.negated + b.negated], {mask_source(a.value), mask_source(b.value)}};
}

Step Planner::match_select(Value value) {
  const Home home = facts_[value].home;
  const Value condition = source(value, 0);
  Value if_true = source(value, 1);
  Value if_false = source(value, 2);
  if (home != Home::vgpr && !facts_.is_divergent(condition)) {
    return select_by_scc(condition, if_true, if_false,
                         home == Home::mask ? mask_.select : s_cselect_b32);
  }
  const Stripped mask = strip_not(condition);
  if (mask.negated) std::swap(if_true, if_false);
  if (home == Home::vgpr) return with_modifiers({v_cndmask_b32, {if_false, if_true, mask.value}});
  const Value set = push_temporary({mask_.both, {if_true, mask.value}});
  const Value clear = push_temporary({mask_.and_not, {if_false, mask.value}});
  return {mask_.either, {set, clear}};
}

// A sum with 1 or 0 takes the condition as its carry.
std::optional<Step> Planner::match_increment(Value value) {
  for (const unsigned index : {1, 0}) {
    const Value term = source(value, index);
    if (shader_.op(term) != Op::select || constant(source(term, 1)) != 1U ||
        constant(source(term, 2)) != 0U || facts_[term].home != facts_[value].home) {
      continue;
    }
    const Value condition = source(term, 0);
    const Value other = source(value, 1 - index);
    if (!can_absorb(term, Op::select)) continue;
    if (in_vgpr(value)) return Step{v_add_co_ci_u32, {kZero, other, condition}};
    const Test test = match_test(condition);
    if (test.inverted) continue;
    push(test.step);
    return Step{s_addc_u32, {other, kZero}};
  }
  return std::nullopt;
}

Step Planner::match_elect() {
  const Value lane = push_temporary({mask_.first_set, {Source::exec()}});
  return {mask_.shift_left, {Source::constant(1), lane}};
}

}  // namespace scoria::aco::isel
