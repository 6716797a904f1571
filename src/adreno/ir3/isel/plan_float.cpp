// Arithmetic on 32-bit floats, and conversions.
#include "adreno/ir3/isel/planner.h"
#include "util/error.h"

namespace scoria::ir3::isel {

using enum isa::Opcode;
using isa::Type;

namespace {

constexpr uint32_t kSignBit = 1U << 31;

constexpr nir::OpSet kSaturating = {Op::fadd, Op::fmul, Op::ffma, Op::fmin, Op::fmax};

// A constant takes no modifiers: its bits change instead.
Source negated(Source source) {
  if (source.is_constant()) return constant(source.bits ^ kSignBit);
  source.modifiers ^= kNeg;
  return source;
}

Source absolute(Source source) {
  return source.is_constant() ? constant(source.bits & ~kSignBit) : Source{source.value, 0, kAbs};
}

}  // namespace

Step Planner::match_float(Value value) {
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
    case Op::f2f:         return direct(mov, value);
    case Op::u2f:         return convert(source(value, 0), Type::u32, Type::f32);
    case Op::i2f:         return convert(source(value, 0), Type::s32, Type::f32);
    case Op::f2u:         return convert(source(value, 0), Type::f32, Type::u32);
    case Op::f2i:         return convert(source(value, 0), Type::f32, Type::s32);
    case Op::pack_halves:     return match_pack_halves(value);
    case Op::unpack_low_half: return match_unpack_low_half(value);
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
  for (unsigned index = 0; index < 2 && !shader_[value].exact; ++index) {
    const Value term = input(value, index);
    const bool is_negated = op(term) == Op::fneg && facts_[term].uses == facts_[term].sum_uses;
    const Value product = is_negated ? input(term, 0) : term;
    if (shader_[product].exact || !can_absorb_in_sum(product, Op::fmul)) continue;
    const Source first = float_source(input(product, 0), false);
    return {mad_f32,
            {is_negated ? negated(first) : first, float_source(input(product, 1), false),
             float_source(input(value, 1 - index), false)}};
  }
  return with_float_sources(add_f, value);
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

Step Planner::match_pack_halves(Value value) {
  const auto half_in_word = [&](unsigned index) {
    const Source half = push_temporary(convert(source(value, index), Type::f32, Type::f16), true);
    return push_temporary(convert(half, Type::u16, Type::u32));
  };
  const Source low = half_in_word(0);
  return {shlg, {constant(16), half_in_word(1), low}};
}

Step Planner::match_unpack_low_half(Value value) {
  const Source half = push_temporary(convert(source(value, 0), Type::u32, Type::u16), true);
  return convert(half, Type::f16, Type::f32);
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
  Step step = {opcode};
  for (unsigned index = 0; index < info(op(value)).source_count; ++index) {
    step.sources[index] = float_source(input(value, index), opcode != mad_f32);
  }
  return step;
}

}  // namespace scoria::ir3::isel
