// Brings image ops into the form of the hardware's instructions.
#pragma once

#include "amd/lower/rules.h"
#include "compiler/nir/builder.h"

namespace scoria::amd {

// Queries become arithmetic on the descriptor. What is left is `lowered`, and differs in this:
//
// - A sampled cube has the coordinates s, t and face, with eight faces to a layer, and two
//   gradients. Any other cube is a 2D array.
// - Where there are no 1D images, such a one is a 2D image.
// - The layer of a sampled array is rounded.
// - There is at most one offset, with a byte for each axis.
// - A level of zero is left out.
nir::Value lower_image(nir::Builder& builder, const nir::Operation& operation,
                       const LoweringRules& rules);

}  // namespace scoria::amd
