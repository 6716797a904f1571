// Brings values of 8, 16 and 64 bits into the forms that aco selects from. Each function returns
// kNoValue for an operation that is in such a form already.
#pragma once

#include "compiler/nir/builder.h"

namespace scoria::amd {

nir::Value lower_alu_size(nir::Builder& builder, const nir::Operation& operation);

// A load or store becomes ones of a byte, of two, or of words. No other vectors are left.
nir::Value lower_access_size(nir::Builder& builder, const nir::Operation& operation);

// A load_push_constant of one or two bytes becomes one of the word around them.
nir::Value load_through_word(nir::Builder& builder, const nir::Operation& load);

}  // namespace scoria::amd
