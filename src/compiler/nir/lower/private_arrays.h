#pragma once

#include "compiler/nir/gate.h"
#include "compiler/nir/shader.h"

namespace scoria::nir {

// Turns a private array into SSA values if every index is constant, or if it is small enough to be
// indexed by selects. Best run after unrolling. All other arrays are laid out as one.
Shader lower_private_arrays(const Shader& shader, RewriteGate& gate);

}  // namespace scoria::nir
