#pragma once

#include "amd/aco/ir.h"

namespace scoria::aco {

// Appends the instructions that a kReduce or a kShuffle stands for. Needs allocated registers.
void expand_whole_wave(Program& program, const Instr& instr, Vec<Instr*>& output);

}  // namespace scoria::aco
