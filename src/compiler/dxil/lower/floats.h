// What DXIL lacks for floats. None of these needs 64-bit integers, which a device may not have.
#pragma once

#include "compiler/nir/builder.h"

namespace scoria::dxil {

// The nearest half, as a float. What is too large for one becomes infinite.
nir::Value round_to_half(nir::Builder& builder, nir::Value real);

// These two take floats and doubles.
struct SplitFloat {
  nir::Value mantissa;
  nir::Value exponent;
};
SplitFloat split_float(nir::Builder& builder, nir::Value real);
nir::Value scale_by_power_of_two(nir::Builder& builder, nir::Value real, nir::Value exponent);

// ffloor, fceil, ftrunc, fround_even and ffract. Gives kNoValue for any other op.
nir::Value lower_double_rounding(nir::Builder& builder, const nir::Operation& operation);

// fsqrt and frsq of any double, as good as a float.
nir::Value estimate_double_root(nir::Builder& builder, const nir::Operation& operation);

}  // namespace scoria::dxil
