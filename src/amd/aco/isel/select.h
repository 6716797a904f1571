// Instruction selection, the only part of aco that sees nir.
#pragma once

#include "amd/aco/ir.h"
#include "compiler/nir/gate.h"
#include "compiler/nir/shader.h"

namespace scoria::aco {

// Fills an empty program from a shader that amd::Target has lowered. It need not be optimised. With
// a closed gate, no instruction stands for more than one op.
void select_instructions(const nir::Shader& shader, nir::RewriteGate& gate, Program& program);

}  // namespace scoria::aco
