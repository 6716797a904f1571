// Functions of floats that nir has no op for, to the precision that Vulkan asks.
#pragma once

#include "compiler/nir/builder.h"

namespace scoria::vtn {

// All arguments have the size given to the constructor.
class FloatMath {
 public:
  using Value = nir::Value;

  FloatMath(nir::Builder& builder, nir::Type type) : builder_(builder), type_(type) {}

  Value number(double value) { return builder_.float_constant(type_, value); }
  Value add(Value a, double b) { return builder_.fadd(a, number(b)); }
  Value scale(Value a, double b) { return builder_.fmul(a, number(b)); }
  Value subtract(Value a, Value b) { return builder_.fadd(a, builder_.fneg(b)); }
  Value clamp(Value x, Value low, Value high) { return builder_.fmin(builder_.fmax(x, low), high); }
  Value is_negative(Value x) { return builder_.flt(x, number(0)); }

  Value sign(Value x);
  // What Modf leaves of x, given its whole part.
  Value fraction(Value x, Value whole);
  Value step(Value edge, Value x);
  Value mix(Value x, Value y, Value weight);
  Value smooth_step(Value low, Value high, Value x);

  Value exp(Value x);
  Value log(Value x);
  Value pow(Value x, Value y);

  Value tan(Value x);
  Value asin(Value x);
  Value acos(Value x);
  Value atan(Value x);
  Value atan2(Value y, Value x);

  Value sinh(Value x);
  Value cosh(Value x);
  Value tanh(Value x);
  Value asinh(Value x);
  Value acosh(Value x);
  Value atanh(Value x);

 private:
  Value polynomial(Value x, std::span<const double> coefficients);
  Value copy_sign(Value positive, Value sign_source);
  Value reflect_if(Value condition, double sum, Value angle);
  Value acos_of_positive(Value x);
  Value atan_up_to_one(Value x);

  nir::Builder& builder_;
  nir::Type type_;
};

}  // namespace scoria::vtn
