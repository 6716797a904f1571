#pragma once

#include "compiler/nir/gate.h"
#include "compiler/nir/shader.h"

namespace scoria::nir {

struct Simplified {
  Shader shader;
  bool may_gain_more;  // What can_simplify() says of it.
};

// Takes control flow apart: removes constant branches, turns cheap ifs into selects and unrolls
// loops of a known length. Inside an arm, and after a break, the condition is a constant. What
// follows a loop without an exit loses its effects. Needs nothing. A loop around another is
// unrolled in a later run than that one, unless hinted.
Simplified simplify(const Shader& shader, RewriteGate& gate);

// Whether simplify() would change the control flow.
bool can_simplify(const Shader& shader);

}  // namespace scoria::nir
