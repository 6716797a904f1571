// The preambles of a7xx. They may have to load the driver's constants, and one that needs no vector
// register is early: a scalar ALU outside the shader cores runs it before the first wave starts.
#pragma once

#include "adreno/ir3/ir.h"

namespace scoria::ir3::a7xx {

// Needs lower_pseudos. Puts Program::loads before the code of the preamble. If the whole can be
// early, it is taken out of the program and returned.
std::span<Instr* const> take_early_preamble(Program& program);

// Appends what `block` computes to `code`, on shared registers alone. Returns false, and appends
// nothing, if the scalar ALU cannot do it.
bool append_as_scalar(Program& program, const Block& block, Vec<Instr*>& code);

}  // namespace scoria::ir3::a7xx
