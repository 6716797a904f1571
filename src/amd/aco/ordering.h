// The classes by which instructions keep their order. They follow from the opcode, its fields and
// its operands, so that no place that emits an instruction can forget them.
#pragma once

#include "amd/aco/ir.h"
#include "compiler/backend/dependencies.h"

namespace scoria::aco {

// scc has no class: the scheduler moves each of its live ranges as a whole.
backend::Ordering ordering_of(const Instr& instr);

}  // namespace scoria::aco
