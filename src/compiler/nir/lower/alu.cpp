#include "compiler/nir/lower/alu.h"

#include <numbers>

#include "util/bits.h"
#include "util/error.h"

namespace scoria::nir {
namespace {

struct Division {
  Value quotient;
  Value remainder;
};

// After Granlund and Montgomery: with m = ceil(2^(32+s) / d), a * m >> (32+s) is the quotient as
// long as a * (m * d - 2^(32+s)) stays below 2^(32+s).
Value divide_by_constant(Builder& b, Value dividend, uint32_t divisor) {
  if (std::has_single_bit(divisor)) return b.ushr(dividend, b.u32(std::countr_zero(divisor)));
  const unsigned width = std::bit_width(divisor);
  for (unsigned shift = 0; shift < width; ++shift) {
    const uint64_t scale = uint64_t{1} << (32 + shift);
    const uint64_t multiplier = scale / divisor + 1;
    if ((multiplier * divisor - scale) * b.bounds(dividend).max < scale) {
      return b.ushr(b.umul_high(dividend, b.u32(low_word(multiplier))), b.u32(shift));
    }
  }
  // The multiplier needs 33 bits. Its top one adds the dividend, in halves so as not to overflow.
  const uint64_t low_multiplier = (((uint64_t{1} << width) - divisor) << 32) / divisor + 1;
  const Value product = b.umul_high(dividend, b.u32(low_word(low_multiplier)));
  const Value half_difference = b.ushr(b.isub(dividend, product), b.u32(1));
  return b.ushr(b.iadd(half_difference, product), b.u32(width - 1));
}

// A float reciprocal and one Newton step give 2^32 / divisor from below, close enough that the
// quotient is short by 2 at most.
Division divide_by_variable(Builder& b, Value dividend, Value divisor) {
  constexpr float kJustUnderTwoToThe32 = 4294966784.0F;
  const bool was_exact = b.exact();
  b.set_exact(true);
  const Value reciprocal = b.frcp(b.u2f(kWord, divisor));
  const Value estimate = b.f2u(kWord, b.fmul(reciprocal, b.f32(kJustUnderTwoToThe32)));
  b.set_exact(was_exact);
  const Value error = b.imul(estimate, b.isub(b.u32(0), divisor));
  const Value inverse = b.iadd(estimate, b.umul_high(estimate, error));

  Value quotient = b.umul_high(dividend, inverse);
  Value remainder = b.isub(dividend, b.imul(quotient, divisor));
  for (int step = 0; step < 2; ++step) {
    const Value is_short = b.uge(remainder, divisor);
    quotient = b.iadd(quotient, b.select(is_short, b.u32(1), b.u32(0)));
    // If the divisor does not fit, the difference wraps to more than the remainder.
    remainder = b.umin(remainder, b.isub(remainder, divisor));
  }
  return {quotient, remainder};
}

// The half that the caller does not use is dead code.
Division divide_unsigned(Builder& b, Value dividend, Value divisor) {
  const Instr instr = b.shader()[divisor];
  if (instr.op != Op::constant || instr.bits() == 0 || !b.gate().allow()) {
    return divide_by_variable(b, dividend, divisor);
  }
  const Value quotient = divide_by_constant(b, dividend, low_word(instr.bits()));
  return {quotient, b.isub(dividend, b.imul(quotient, divisor))};
}

// `sign` is 0 or -1.
Value apply_sign(Builder& b, Value magnitude, Value sign) {
  return b.isub(b.ixor(magnitude, sign), sign);
}

Value sign_of(Builder& b, Value value) { return b.ishr(value, b.u32(31)); }

// Each Newton step doubles the number of good bits.
constexpr int kNewtonSteps = 2;

Value refined_reciprocal(Builder& b, Value x) {
  const Value one = b.float_constant(b.type_of(x), 1);
  Value y = b.frcp(x);
  for (int step = 0; step < kNewtonSteps; ++step) y = b.ffma(y, b.ffma(b.fneg(x), y, one), y);
  return y;
}

Value halved(Builder& b, Value x) { return b.fmul(x, b.float_constant(b.type_of(x), 0.5)); }

Value refined_inverse_root(Builder& b, Value x) {
  const Value one = b.float_constant(b.type_of(x), 1);
  Value y = b.frsq(x);
  for (int step = 0; step < kNewtonSteps; ++step) {
    const Value error = b.ffma(b.fneg(b.fmul(x, y)), y, one);
    y = b.ffma(halved(b, y), error, y);
  }
  return y;
}

Value refined_root(Builder& b, Value x) {
  const Value inverse = refined_inverse_root(b, x);
  const Value root = b.fmul(x, inverse);
  const Value error = b.ffma(b.fneg(root), root, x);
  return b.ffma(error, halved(b, inverse), root);
}

}  // namespace

Value refine_estimate(Builder& b, const Operation& operation) {
  const bool was_exact = b.exact();
  b.set_exact(true);
  const Value x = operation.sources[0];
  const Value estimate = b.emit(operation);
  const Value refined = operation.op == Op::frcp   ? refined_reciprocal(b, x)
                        : operation.op == Op::frsq ? refined_inverse_root(b, x)
                                                   : refined_root(b, x);
  // At zero and infinity the steps give a NaN, and the estimate is right.
  const Value result = b.select(b.feq(refined, refined), refined, estimate);
  b.set_exact(was_exact);
  return result;
}

Value lower_integer_division(Builder& b, const Operation& operation) {
  SCORIA_ASSERT(operation.type == kWord);
  const Value dividend = operation.sources[0];
  const Value divisor = operation.sources[1];
  if (operation.op == Op::udiv) return divide_unsigned(b, dividend, divisor).quotient;
  if (operation.op == Op::umod) return divide_unsigned(b, dividend, divisor).remainder;

  const Value dividend_magnitude = b.iabs(dividend);
  const Division magnitudes = divide_unsigned(b, dividend_magnitude, b.iabs(divisor));
  if (operation.op == Op::idiv) {
    return apply_sign(b, magnitudes.quotient, sign_of(b, b.ixor(dividend, divisor)));
  }
  const Value remainder = apply_sign(b, magnitudes.remainder, sign_of(b, dividend));
  if (operation.op == Op::irem) return remainder;
  const Value signs_differ = b.ilt(b.ixor(dividend, divisor), b.u32(0));
  const Value wraps = b.iand(signs_differ, b.ine(remainder, b.u32(0)));
  return b.select(wraps, b.iadd(remainder, divisor), remainder);
}

Value lower_fdiv(Builder& b, const Operation& operation) {
  return b.fmul(operation.sources[0], b.frcp(operation.sources[1]));
}

Value lower_to_turns(Builder& b, const Operation& operation) {
  const Value turns =
      b.fmul(operation.sources[0], b.float_constant(operation.type, std::numbers::inv_pi / 2));
  return operation.op == Op::fsin ? b.fsin_turns(turns) : b.fcos_turns(turns);
}

}  // namespace scoria::nir
