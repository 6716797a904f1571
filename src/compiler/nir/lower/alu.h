// Expansions of ALU ops that hardware commonly lacks, for a target's Lowering to call.
#pragma once

#include "compiler/nir/builder.h"

namespace scoria::nir {

// udiv, umod, idiv, irem and imod of 32 bits, into multiplications. A divisor that is not constant
// takes an frcp that is good to one unit in the last place, and an f2u that saturates.
Value lower_integer_division(Builder& builder, const Operation& operation);

// frcp, frsq and fsqrt of doubles, where the hardware's are only as good as a float. It emits those
// ops for its estimates, so the lowering must keep them during this call.
Value refine_estimate(Builder& builder, const Operation& operation);

// Into a product with the reciprocal.
Value lower_fdiv(Builder& builder, const Operation& operation);

// fsin and fcos into fsin_turns and fcos_turns.
Value lower_to_turns(Builder& builder, const Operation& operation);

}  // namespace scoria::nir
