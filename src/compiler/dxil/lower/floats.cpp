#include "compiler/dxil/lower/floats.h"

#include <cmath>

namespace scoria::dxil {
namespace {

using nir::Builder;
using nir::kWord;
using nir::Op;
using nir::Value;

constexpr uint32_t kSignBit = 1U << 31;

// These expansions depend on each rounding.
class ExactScope {
 public:
  explicit ExactScope(Builder& builder) : builder_(builder), was_exact_(builder.exact()) {
    builder.set_exact(true);
  }
  ExactScope(const ExactScope&) = delete;
  ExactScope& operator=(const ExactScope&) = delete;
  ~ExactScope() { builder_.set_exact(was_exact_); }

 private:
  Builder& builder_;
  bool was_exact_;
};

// The word of a float or a double that has its sign and its exponent.
struct TopWord {
  explicit TopWord(nir::Type type)
      : fraction_bits(type == kWord ? 23 : 20), bias(type == kWord ? 127 : 1023) {}

  uint32_t exponent_mask() const { return (2 * bias + 1) << fraction_bits; }

  uint32_t fraction_bits;
  int32_t bias;
};

Value top_word(Builder& b, Value real) {
  return b.type_of(real) == kWord ? real : b.upper_word(real);
}

Value with_top_word(Builder& b, Value real, Value word) {
  return b.type_of(real) == kWord ? word : b.join_words(b.u2u(kWord, real), word);
}

Value with_sign_of(Builder& b, Value magnitude, Value real) {
  const Value sign = b.iand(top_word(b, real), b.u32(kSignBit));
  return with_top_word(b, magnitude, b.ior(top_word(b, magnitude), sign));
}

// To the nearest multiple of the last place of `large`, which the magnitude must not exceed.
Value round_by_adding(Builder& b, Value magnitude, double large) {
  const Value sum = b.fadd(magnitude, b.float_constant(b.type_of(magnitude), large));
  return b.fadd(sum, b.float_constant(b.type_of(magnitude), -large));
}

Value round_to_even(Builder& b, Value real) {
  constexpr double kFirstWithoutFraction = 0x1p52;
  const Value magnitude = b.fabs(real);
  const Value rounded = with_sign_of(b, round_by_adding(b, magnitude, kFirstWithoutFraction), real);
  const Value limit = b.float_constant(b.type_of(real), kFirstWithoutFraction);
  return b.select(b.flt(magnitude, limit), rounded, real);
}

Value round_down(Builder& b, Value real) {
  const Value nearest = round_to_even(b, real);
  const Value below = b.fadd(nearest, b.float_constant(b.type_of(real), -1));
  return b.select(b.flt(real, nearest), below, nearest);
}

}  // namespace

Value round_to_half(Builder& b, Value real) {
  constexpr uint32_t kDroppedBits = 13;
  constexpr uint32_t kDropped = (1 << kDroppedBits) - 1;
  constexpr float kSmallestNormal = 0x1p-14F;
  constexpr float kFirstToOverflow = 65520;
  constexpr float kWithLastPlaceOfDenormals = 0.5F;
  const ExactScope exact(b);
  const Value magnitude = b.iand(real, b.u32(~kSignBit));
  const Value is_odd = b.iand(b.ushr(magnitude, b.u32(kDroppedBits)), b.u32(1));
  const Value raised = b.iadd(b.iadd(magnitude, is_odd), b.u32(kDropped / 2));
  const Value normal = b.iand(raised, b.u32(~kDropped));
  const Value denormal = round_by_adding(b, magnitude, kWithLastPlaceOfDenormals);
  const Value finite = b.select(b.ult(magnitude, b.f32(kSmallestNormal)), denormal, normal);
  const Value beyond = b.umax(magnitude, b.f32(INFINITY));
  return with_sign_of(b, b.select(b.ult(magnitude, b.f32(kFirstToOverflow)), finite, beyond), real);
}

SplitFloat split_float(Builder& b, Value real) {
  constexpr int kLift = 64;  // Makes any denormal normal, unless it is flushed.
  const ExactScope exact(b);
  const nir::Type type = b.type_of(real);
  const TopWord format(type);
  const Value is_small = b.ieq(b.iand(top_word(b, real), b.u32(format.exponent_mask())), b.u32(0));
  const Value lifted = b.fmul(real, b.float_constant(type, std::ldexp(1.0, kLift)));
  const Value normal = b.select(is_small, lifted, real);

  const Value word = top_word(b, normal);
  const Value field =
      b.ushr(b.iand(word, b.u32(format.exponent_mask())), b.u32(format.fraction_bits));
  const Value is_zero = b.ieq(field, b.u32(0));
  const Value bias = b.select(is_small, b.u32(format.bias - 1 + kLift), b.u32(format.bias - 1));
  const Value rest = b.iand(word, b.u32(~format.exponent_mask()));
  const Value scaled = b.ior(rest, b.u32((format.bias - 1) << format.fraction_bits));
  const Value mantissa = with_top_word(b, normal, b.select(is_zero, word, scaled));
  return {mantissa, b.select(is_zero, b.u32(0), b.isub(field, bias))};
}

// By two normal factors, since one cannot span the range.
Value scale_by_power_of_two(Builder& b, Value real, Value exponent) {
  const ExactScope exact(b);
  const nir::Type type = b.type_of(real);
  const TopWord format(type);
  const auto times_power = [&](Value factor, Value power) {
    const Value word = b.ishl(b.iadd(power, b.u32(format.bias)), b.u32(format.fraction_bits));
    return b.fmul(factor, with_top_word(b, b.constant(type, 0), word));
  };
  const Value not_too_low = b.imax(exponent, b.u32(2 * (1 - format.bias)));
  const Value clamped = b.imin(not_too_low, b.u32(2 * format.bias));
  const Value half = b.ishr(clamped, b.u32(1));
  const Value halfway = times_power(real, half);
  return times_power(halfway, b.isub(clamped, half));
}

Value lower_double_rounding(Builder& b, const nir::Operation& operation) {
  const ExactScope exact(b);
  const Value real = operation.sources[0];
  switch (operation.op) {
    case Op::fround_even:
      return round_to_even(b, real);
    case Op::ffloor:
      return round_down(b, real);
    case Op::fceil:
      return b.fneg(round_down(b, b.fneg(real)));
    case Op::ftrunc:
      return with_sign_of(b, round_down(b, b.fabs(real)), real);
    case Op::ffract:
      return b.fadd(real, b.fneg(round_down(b, real)));
    default:
      return nir::kNoValue;
  }
}

// An even power of two is taken out, so that the rest fits a float.
Value estimate_double_root(Builder& b, const nir::Operation& operation) {
  const Value real = operation.sources[0];
  const Value half = b.ishr(split_float(b, real).exponent, b.u32(1));
  const Value minus_half = b.isub(b.u32(0), half);
  const Value rest = scale_by_power_of_two(b, real, b.ishl(minus_half, b.u32(1)));
  const Value root = b.f2f(operation.type, b.emit(operation.op, kWord, {b.f2f(kWord, rest)}));
  return scale_by_power_of_two(b, root, operation.op == Op::fsqrt ? half : minus_half);
}

}  // namespace scoria::dxil
