#pragma once

#include "compiler/nir/builder.h"

namespace scoria::nir {

// Emits the replacement of the first rule of rules.py that matches, or returns kNoValue. The
// operation is scalar, and a constant stands on the right where it is commutative. The builder is
// left exact if anything that was matched is.
Value apply_rules(Builder& builder, const Operation& operation);

}  // namespace scoria::nir
