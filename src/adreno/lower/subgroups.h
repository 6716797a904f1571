// The ops among lanes that ir3 has no code for.
#pragma once

#include "adreno/hw/gpu.h"
#include "compiler/nir/builder.h"

namespace scoria::adreno {

// Returns kNoValue for what may stay: a ballot of words; a reduction or scan of words that one
// instruction combines; a quad_swizzle that flips bits of a lane's number or names one lane, if the
// GPU has quad operations.
nir::Value lower_subgroup_op(const Capabilities& can, nir::Builder& builder,
                             const nir::Operation& operation, unsigned subgroup_size);

}  // namespace scoria::adreno
