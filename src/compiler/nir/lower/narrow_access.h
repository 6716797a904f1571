// Loads and stores that are narrower, or less aligned, than the hardware can do.
#pragma once

#include "compiler/nir/builder.h"

namespace scoria::nir {

// For a target's Lowering to call on any load or store. `narrowest` is 2 or 4: the bytes in the
// target's narrowest access to that memory. Returns kNoValue if the target can do it as it is.
//
// A load reads whole words and shifts. A store of part of a word is a 32-bit atomic AND and then
// OR, so that what other invocations store in that word survives. Only words that hold a byte of
// the access are touched, so the memory must start and end on a word boundary.
Value lower_narrow_access(Builder& builder, const Operation& operation, unsigned narrowest);

}  // namespace scoria::nir
