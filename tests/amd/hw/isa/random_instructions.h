#pragma once

#include <vector>

#include "amd/hw/isa/instruction.h"

namespace scoria::amd::isa {

// Several of each opcode in each of its encodings, with random operands and modifiers.
std::vector<Instruction> random_instructions(Generation generation, unsigned wave_size);

}  // namespace scoria::amd::isa
