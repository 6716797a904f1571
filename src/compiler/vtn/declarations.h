// All that stands before the first function.
#pragma once

#include "compiler/vtn/translate.h"
#include "compiler/vtn/usage.h"

namespace scoria::vtn {

struct Declarations {
  Instruction entry_point;
  Vec<Instruction> variables;  // They get their places once the functions have been indexed.
};

// Defines the types and constants, and sets the shader's workgroup size.
Declarations read_declarations(Context& context, Usages& usages, const StageSource& source,
                               const Options& options);

}  // namespace scoria::vtn
