// No call has two arguments that both emit: their order would be the C++ compiler's choice.
#include "compiler/vtn/float_math.h"

#include <numbers>

namespace scoria::vtn {
namespace {

using nir::Value;
using std::numbers::pi;

// Minimax fits, highest power first, each with a relative error below 6e-5. Vulkan allows 4096
// units in the last place, which is at least 2.4e-4.
// atan(x) / x in x * x, for x up to 1.
constexpr double kAtan[] = {0.0248831006, -0.0941693912, 0.186849305, -0.332135463, 1};
// acos(x) / sqrt(1 - x) in x, for x from 0 to 1.
constexpr double kAcos[] = {-0.0193924574, 0.0754075526, -0.212677773, pi / 2};
// asin(x) / x in x * x, for x up to 0.5.
constexpr double kAsin[] = {0.0942669293, 0.165062731, 1};

}  // namespace

Value FloatMath::polynomial(Value x, std::span<const double> coefficients) {
  Value sum = number(coefficients[0]);
  for (const double coefficient : coefficients.subspan(1)) {
    sum = add(builder_.fmul(sum, x), coefficient);
  }
  return sum;
}

Value FloatMath::copy_sign(Value positive, Value sign_source) {
  return builder_.bit_select(number(-0.0), sign_source, positive);
}

Value FloatMath::reflect_if(Value condition, double sum, Value angle) {
  return builder_.select(condition, subtract(number(sum), angle), angle);
}

Value FloatMath::sign(Value x) {
  const Value is_zero = builder_.feq(x, number(0));
  return builder_.select(is_zero, x, copy_sign(number(1), x));
}

// The difference would be a NaN for an infinity, and lose the sign of a zero.
Value FloatMath::fraction(Value x, Value whole) {
  const Value is_whole = builder_.feq(x, whole);
  const Value zero = builder_.iand(x, number(-0.0));
  return builder_.select(is_whole, zero, subtract(x, whole));
}

Value FloatMath::step(Value edge, Value x) {
  const Value zero = number(0);
  const Value one = number(1);
  return builder_.select(builder_.flt(x, edge), zero, one);
}

Value FloatMath::mix(Value x, Value y, Value weight) {
  const Value from_x = builder_.fmul(x, subtract(number(1), weight));
  return builder_.fadd(from_x, builder_.fmul(y, weight));
}

Value FloatMath::smooth_step(Value low, Value high, Value x) {
  const Value range = subtract(high, low);
  const Value t = builder_.fsat(builder_.fdiv(subtract(x, low), range));
  const Value square = builder_.fmul(t, t);
  return builder_.fmul(square, add(scale(t, -2), 3));
}

Value FloatMath::exp(Value x) { return builder_.fexp2(scale(x, std::numbers::log2e)); }
Value FloatMath::log(Value x) { return scale(builder_.flog2(x), std::numbers::ln2); }

Value FloatMath::pow(Value x, Value y) {
  return builder_.fexp2(builder_.fmul(builder_.flog2(x), y));
}

Value FloatMath::tan(Value x) {
  const Value sine = builder_.fsin(x);
  return builder_.fdiv(sine, builder_.fcos(x));
}

Value FloatMath::acos_of_positive(Value x) {
  const Value root = builder_.fsqrt(subtract(number(1), x));
  return builder_.fmul(root, polynomial(x, kAcos));
}

Value FloatMath::acos(Value x) {
  const Value angle = acos_of_positive(builder_.fabs(x));
  return reflect_if(is_negative(x), pi, angle);
}

// Near zero, the difference from pi / 2 would cancel all precision.
Value FloatMath::asin(Value x) {
  const Value size = builder_.fabs(x);
  const Value small = builder_.fmul(size, polynomial(builder_.fmul(x, x), kAsin));
  const Value large = add(builder_.fneg(acos_of_positive(size)), pi / 2);
  return copy_sign(builder_.select(builder_.flt(size, number(0.5)), small, large), x);
}

Value FloatMath::atan_up_to_one(Value x) {
  return builder_.fmul(x, polynomial(builder_.fmul(x, x), kAtan));
}

Value FloatMath::atan(Value x) {
  const Value size = builder_.fabs(x);
  const Value is_steep = builder_.flt(number(1), size);
  const Value angle = atan_up_to_one(builder_.select(is_steep, builder_.frcp(size), size));
  return copy_sign(reflect_if(is_steep, pi / 2, angle), x);
}

Value FloatMath::atan2(Value y, Value x) {
  const Value width = builder_.fabs(x);
  const Value height = builder_.fabs(y);
  const Value larger = builder_.fmax(width, height);
  const Value smaller = builder_.fmin(width, height);
  // The reciprocal of the largest floats is a denormal, which may be flushed. So may a quarter of
  // the smallest, but beside a large divisor the quotient would be too.
  const Value one = number(1);
  const Value is_large = builder_.flt(number(4), larger);
  const Value factor = builder_.select(is_large, number(0.25), one);
  const Value divisor = builder_.fmul(larger, factor);
  const Value quotient = builder_.fdiv(builder_.fmul(smaller, factor), divisor);
  // Two zeros or two infinities give a NaN, which this drops.
  const Value ratio = builder_.fmin(quotient, one);
  const Value in_octant = atan_up_to_one(ratio);
  const Value in_quadrant = reflect_if(builder_.flt(width, height), pi / 2, in_octant);
  return copy_sign(reflect_if(is_negative(x), pi, in_quadrant), y);
}

Value FloatMath::sinh(Value x) {
  const Value rising = exp(x);
  return scale(subtract(rising, exp(builder_.fneg(x))), 0.5);
}

Value FloatMath::cosh(Value x) {
  const Value rising = exp(x);
  return scale(builder_.fadd(rising, exp(builder_.fneg(x))), 0.5);
}

// With a negative exponent nothing overflows.
Value FloatMath::tanh(Value x) {
  const Value falling = builder_.fexp2(scale(builder_.fabs(x), -2 * std::numbers::log2e));
  const Value divisor = add(falling, 1);
  return copy_sign(builder_.fdiv(subtract(number(1), falling), divisor), x);
}

Value FloatMath::asinh(Value x) {
  const Value root = builder_.fsqrt(add(builder_.fmul(x, x), 1));
  return copy_sign(log(builder_.fadd(builder_.fabs(x), root)), x);
}

Value FloatMath::acosh(Value x) {
  return log(builder_.fadd(x, builder_.fsqrt(add(builder_.fmul(x, x), -1))));
}

Value FloatMath::atanh(Value x) {
  const Value divisor = subtract(number(1), x);
  return scale(builder_.flog2(builder_.fdiv(add(x, 1), divisor)), std::numbers::ln2 / 2);
}

}  // namespace scoria::vtn
