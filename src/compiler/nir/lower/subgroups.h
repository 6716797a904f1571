// Expansions of the ops among lanes, for a target's Lowering to call.
#pragma once

#include "compiler/nir/builder.h"

namespace scoria::nir {

// A reduction or scan of either size, into a uniform loop that reads one active lane on each trip.
// A subgroup of 128 lanes takes two such loops.
Value lower_reduction(Builder& builder, const Operation& operation, unsigned subgroup_size);

// A clustered_reduce, into a loop that runs a reduce with the lanes of one cluster on each trip.
Value lower_clusters(Builder& builder, const Operation& operation);

// Into a ballot, for at most 64 lanes.
Value lower_any_lane(Builder& builder, const Operation& operation);

}  // namespace scoria::nir
