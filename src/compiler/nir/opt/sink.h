#pragma once

#include "compiler/nir/gate.h"
#include "compiler/nir/shader.h"

namespace scoria::nir {

// Moves arithmetic, and loads of uniforms, down to their first use where that frees at least as
// many registers as it ties up. They enter an if that holds all their uses, but never a loop.
// Nothing moves that reads or writes any state, nor what an op reads in the helper lanes of a quad.
//
// Needs nothing. It rewrites no instruction, and the result has no dead code.
Shader sink_values(const Shader& shader, RewriteGate& gate);

}  // namespace scoria::nir
