// The checks of the machine IR. Each fails with an internal error that names the block, the
// instruction's place in it and the cause.
#pragma once

#include "compiler/backend/ir.h"

namespace scoria::backend {

// Before spilling: the shape of both CFGs, the layout of blocks, the rules of pseudo-instructions
// and constraints, and that each temp has one definition, which dominates its uses on its CFG.
void validate(const Program& program);
// The same without SSA form, for a program that may be spilled.
void validate_shape(const Program& program);

// Between assign_registers and resolve_pseudos. Follows what each register and slot holds along
// every path, and sees that each operand and phi finds its value; also checks alignment, limits
// and ties. It trusts neither liveness nor kill flags.
void check_allocation(const Program& program, PerFile<unsigned> limit);

}  // namespace scoria::backend
