#pragma once

#include "compiler/vtn/functions.h"
#include "compiler/vtn/placement.h"

namespace scoria::vtn {

// Declares the module's variables, then builds the entry point with all its calls inlined.
void translate_body(Context& context, Placement& placement, std::span<const Instruction> globals,
                    Function& entry_point);

}  // namespace scoria::vtn
