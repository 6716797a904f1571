#pragma once

#include "compiler/nir/optimize.h"

namespace scoria::nir {

// Joins neighbouring loads, and neighbouring stores, into the widest that the target has. Drops the
// components of a load or a texel that nothing uses, and stores that are overwritten. A load moves
// up and a store down, never past a marker, a discard or an access that may conflict.
//
// The same copy applies the lowering, if there is one.
Shader combine_accesses(const Shader& shader, const Target& target, RewriteGate& gate,
                        Lowering* lowering);

}  // namespace scoria::nir
