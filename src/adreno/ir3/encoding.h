#pragma once

#include "adreno/ir3/ir.h"

namespace scoria::ir3 {

// Of an instruction with a hardware opcode. A branch still lacks its distance.
isa::Instruction to_machine(const Instr& instr);

// Makes `next` one more repeat of `group`, if that does the same in the same cycles.
bool merge_repeat(isa::Instruction& group, const isa::Instruction& next);

}  // namespace scoria::ir3
