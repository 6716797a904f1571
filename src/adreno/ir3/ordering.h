// Barrier classes: what keeps instructions in order besides the temps that they read.
#pragma once

#include "adreno/ir3/ir.h"
#include "compiler/backend/dependencies.h"

namespace scoria::ir3 {

// From the opcode and the operands alone, for any instruction of a block's logical part.
backend::Ordering ordering_of(const Instr& instr);

}  // namespace scoria::ir3
