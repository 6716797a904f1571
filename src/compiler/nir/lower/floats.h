// Expansions of 32-bit float ops into simpler ones, for a target that flushes denormals.
#pragma once

#include "compiler/nir/builder.h"

namespace scoria::nir {

Value lower_ffract(Builder& builder, const Operation& operation);

// Into two products with powers of two.
Value lower_ldexp(Builder& builder, const Operation& operation);

// frexp_mantissa and frexp_exponent, into bit operations.
Value lower_frexp(Builder& builder, const Operation& operation);

// The same angle in radians, from -pi to pi.
Value reduce_angle(Builder& builder, Value turns);

}  // namespace scoria::nir
