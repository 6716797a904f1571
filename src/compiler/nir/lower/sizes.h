// Expansions of ALU ops at sizes that hardware lacks, for a target's Lowering to call. Each returns
// kNoValue for an operation that is not its own, so a target may hand it any ALU op that it does
// not select itself. Constants, phis, vectors and memory keep their sizes.
#pragma once

#include "compiler/nir/builder.h"

namespace scoria::nir {

// An op on 8 or 16 bits becomes the 32-bit op between conversions. What remains at those sizes is
// select, u2u to and from 32 bits, i2i to 32 bits, and f2f to and from 32 bits.
Value widen_alu(Builder& builder, const Operation& operation);

// An op on 64-bit integers becomes ops on their words, and a division becomes a loop. What remains
// is join_words, upper_word and u2u to 32 bits. Of the ops on doubles it takes select, fneg, fabs
// and the conversions to and from 64-bit integers.
Value lower_int64(Builder& builder, const Operation& operation);

}  // namespace scoria::nir
