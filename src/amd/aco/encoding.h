#pragma once

#include "amd/aco/ir.h"

namespace scoria::aco {

// A hardware instruction with allocated registers, in its shortest form. That may have another
// opcode: a twin with swapped operands, or one with a tied or a 16-bit operand.
isa::Instruction choose_encoding(const Instr& instr, amd::Generation generation);

// The code of the constant operand in that slot: an inline constant, or isa::kLiteral.
isa::Code constant_code(const Instr& instr, unsigned slot);

}  // namespace scoria::aco
