#include "compiler/nir/lower/floats.h"

#include <numbers>

namespace scoria::nir {
namespace {

constexpr uint32_t kMantissaBits = 23;
constexpr uint32_t kExponentMask = 0xff;
constexpr int32_t kExponentBias = 127;
constexpr uint32_t kSignBit = 1U << 31;
constexpr uint32_t kSignAndMantissa = ~(kExponentMask << kMantissaBits);

// An exponent of -127 gives zero.
Value power_of_two(Builder& b, Value exponent) {
  return b.ishl(b.iadd(exponent, b.u32(kExponentBias)), b.u32(kMantissaBits));
}

}  // namespace

Value lower_ffract(Builder& b, const Operation& operation) {
  return b.fadd(operation.sources[0], b.fneg(b.ffloor(operation.sources[0])));
}

Value lower_ldexp(Builder& b, const Operation& operation) {
  const Value not_too_low = b.imax(operation.sources[1], b.u32(-2 * kExponentBias));
  const Value exponent = b.imin(not_too_low, b.u32(2 * kExponentBias));
  const Value half = b.ishr(exponent, b.u32(1));
  // The two factors must not be multiplied first: their product may overflow.
  const bool was_exact = b.exact();
  b.set_exact(true);
  const Value halfway = b.fmul(operation.sources[0], power_of_two(b, half));
  const Value result = b.fmul(halfway, power_of_two(b, b.isub(exponent, half)));
  b.set_exact(was_exact);
  return result;
}

Value lower_frexp(Builder& b, const Operation& operation) {
  const Value number = operation.sources[0];
  const Value field = b.iand(b.ushr(number, b.u32(kMantissaBits)), b.u32(kExponentMask));
  const Value is_normal = b.ine(field, b.u32(0));
  if (operation.op == Op::frexp_exponent) {
    return b.select(is_normal, b.iadd(field, b.u32(1 - kExponentBias)), b.u32(0));
  }
  const Value mantissa = b.ior(b.iand(number, b.u32(kSignAndMantissa)), b.f32(0.5F));
  return b.select(is_normal, mantissa, b.iand(number, b.u32(kSignBit)));
}

Value reduce_angle(Builder& b, Value turns) {
  const Value fraction = b.fadd(turns, b.fneg(b.fround_even(turns)));
  return b.fmul(fraction, b.f32(2 * std::numbers::pi_v<float>));
}

}  // namespace scoria::nir
