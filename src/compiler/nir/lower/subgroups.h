// Expansions of the ops among lanes, for a target's Lowering to call.
#pragma once

#include "compiler/nir/builder.h"

namespace scoria::nir {

// A reduction or scan of either size, into a uniform loop that reads one active lane on each trip.
Value lower_reduction(Builder& builder, const Operation& operation);

}  // namespace scoria::nir
