#pragma once

#include "compiler/vtn/memory_access.h"

namespace scoria::vtn {

// An OpExtInst of GLSL.std.450.
void translate_glsl(Context& context, Memory& memory, Instruction instruction);

}  // namespace scoria::vtn
