// Arithmetic on floats of 16 and 32 bits.
#include <utility>

#include "adreno/ir3/isel/planner.h"
#include "util/error.h"

namespace scoria::ir3::isel {

using enum isa::Opcode;

namespace {

constexpr nir::OpSet kSaturating = {Op::fadd, Op::fmul, Op::ffma, Op::fmin, Op::fmax};

uint32_t sign_bit(Source constant) { return constant.half ? 1U << 15 : 1U << 31; }

Opcode for_halves(Opcode opcode) {
  // clang-format off
  switch (opcode) {
    case mad_f32: return mad_f16;
    case rsq:     return hrsq;
    case log2:    return hlog2;
    case exp2:    return hexp2;
    default:      return opcode;
  }
  // clang-format on
}

// A constant takes no modifiers: its bits change instead.
Source negated(Source source) {
  if (source.is_constant()) {
    source.bits ^= sign_bit(source);
  } else {
    source.modifiers ^= kNeg;
  }
  return source;
}

Source absolute(Source source) {
  if (!source.is_constant()) return {source.value, 0, kAbs};
  source.bits &= ~sign_bit(source);
  return source;
}

}  // namespace

Step Planner::match_float(Value value) {
  if (op(value) == Op::pack_halves) return match_pack_halves(value);
  if (info(op(value)).result == nir::Size::chosen) return match_conversion(value);
  Step step = match_float_opcode(value);
  step.width = width_of(value);
  if (step.width == isa::Width::half) step.opcode = for_halves(step.opcode);
  return step;
}

// As if it had 32 bits.
Step Planner::match_float_opcode(Value value) {
  // clang-format off
  switch (op(value)) {
    case Op::fneg:        return {absneg_f, {negated(float_source(input(value, 0)))}};
    case Op::fabs:        return {absneg_f, {absolute(float_source(input(value, 0)))}};
    case Op::fsat:        return match_saturate(value);
    case Op::ffloor:      return with_float_sources(floor_f, value);
    case Op::fceil:       return with_float_sources(ceil_f, value);
    case Op::ftrunc:      return with_float_sources(trunc_f, value);
    case Op::fround_even: return with_float_sources(rndne_f, value);
    case Op::frcp:        return with_float_sources(rcp, value);
    case Op::fsqrt:       return with_float_sources(sqrt, value);
    case Op::frsq:        return with_float_sources(rsq, value);
    case Op::fexp2:       return with_float_sources(exp2, value);
    case Op::flog2:       return with_float_sources(log2, value);
    case Op::fsin:        return with_float_sources(sin, value);
    case Op::fcos:        return with_float_sources(cos, value);
    default:              return match_float_arithmetic(value);
  }
  // clang-format on
}

// The ops that can take (sat).
Step Planner::match_float_arithmetic(Value value) {
  // clang-format off
  switch (op(value)) {
    case Op::fadd: return match_float_add(value);
    case Op::fmul: return with_float_sources(mul_f, value);
    case Op::ffma: return with_float_sources(mad_f32, value);
    case Op::fmin: return with_float_sources(min_f, value);
    case Op::fmax: return with_float_sources(max_f, value);
    default:
      fail(ErrorKind::internal, "no instruction for {}", info(op(value)).name);
  }
  // clang-format on
}

Step Planner::match_float_add(Value value) {
  if (shader_[value].exact) return with_float_sources(add_f, value);
  for (unsigned index = 0; index < 2; ++index) {
    const Value term = input(value, index);
    const bool is_negated = op(term) == Op::fneg && facts_[term].uses == facts_[term].sum_uses;
    const Value product = is_negated ? input(term, 0) : term;
    if (shader_[product].exact || !can_absorb_in_sum(product, Op::fmul)) continue;
    Step step = multiply_add(product, float_source(input(value, 1 - index), false));
    if (is_negated) step.sources[0] = negated(step.sources[0]);
    return step;
  }
  for (unsigned index = 0; index < 2; ++index) {
    const std::optional<Step> step = match_products(input(value, index), input(value, 1 - index));
    if (step) return *step;
  }
  return with_float_sources(add_f, value);
}

Step Planner::multiply_add(Value product, Source addend) {
  const Opcode opcode = width_of(product) == isa::Width::half ? mad_f16 : mad_f32;
  return {opcode,
          {float_source(input(product, 0), false), float_source(input(product, 1), false), addend},
          AluFields(),
          width_of(product)};
}

// A short sum of nothing but products, such as a row of a matrix times a point, saves an
// instruction if it starts from the addend.
std::optional<Step> Planner::match_products(Value sum, Value addend) {
  constexpr size_t kMostProducts = 4;
  const auto is_own = [&](Value value, Op kind) {
    return op(value) == kind && facts_[value].uses == 1 && !facts_[value].needed &&
           !shader_[value].exact;
  };
  std::array<Value, kMostProducts> products = {};  // The last one first.
  size_t count = 0;
  for (; !is_own(sum, Op::fmul); ++count) {
    if (count + 1 == kMostProducts) return std::nullopt;
    if (is_own(sum, Op::ffma)) {
      products[count] = std::exchange(sum, input(sum, 2));
      continue;
    }
    if (!is_own(sum, Op::fadd)) return std::nullopt;
    const unsigned index = is_own(input(sum, 1), Op::fmul);
    if (!is_own(input(sum, index), Op::fmul)) return std::nullopt;
    products[count] = input(sum, index);
    sum = input(sum, 1 - index);
  }
  // An addend that comes late would hold up all the products.
  const bool is_early = addend < sum || op(addend) == Op::argument || source(addend).is_constant();
  if (!is_early || !gate_.allow()) return std::nullopt;
  Step step = multiply_add(sum, float_source(addend, false));
  while (count-- > 0) {
    step = multiply_add(products[count], push_temporary(step, step.width == isa::Width::half));
  }
  return step;
}

Step Planner::match_saturate(Value value) {
  const Value inner = input(value, 0);
  Step step;
  if (kSaturating.contains(op(inner)) && can_absorb(inner, op(inner))) {
    step = match_float_arithmetic(inner);
  } else {
    const Source number = float_source(inner);
    step = {max_f, {number, number}};
  }
  step.fields.sat = true;
  return step;
}

// Takes the negations and absolute values around a value off, and makes them modifiers.
Source Planner::float_source(Value value, bool takes_abs) {
  bool negates = false;
  bool is_absolute = false;
  while ((op(value) == Op::fneg || (op(value) == Op::fabs && takes_abs)) && gate_.allow()) {
    is_absolute |= op(value) == Op::fabs;
    if (!is_absolute) negates = !negates;
    value = input(value, 0);
  }
  const Source magnitude = is_absolute ? absolute(source(value)) : source(value);
  return negates ? negated(magnitude) : magnitude;
}

Step Planner::with_float_sources(Opcode opcode, Value value) {
  Step step = {.opcode = opcode, .width = width_of(input(value, 0))};
  for (unsigned index = 0; index < info(op(value)).source_count; ++index) {
    step.sources[index] = float_source(input(value, index), opcode != mad_f32);
  }
  return step;
}

}  // namespace scoria::ir3::isel
