// Machine code as text, in the syntax of Mesa's ir3-disasm.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "adreno/hw/isa/instruction.h"

namespace scoria::adreno::isa {

// Such as "r3.y", "hr0.x" or "p0.x".
std::string register_name(unsigned number, bool half);

// One line without its end. A branch shows its distance.
std::string print(Generation generation, const Instruction& instruction);

// A line for each instruction, with labels at the targets of branches. The code is in pairs of
// dwords, the low one first. A word that is no instruction appears as raw.
std::string disassemble(Generation generation, std::span<const uint32_t> code);

// Reads what disassemble writes. Errors are CompileErrors that read "LINE: cause".
std::vector<uint32_t> assemble(Generation generation, std::string_view text);

}  // namespace scoria::adreno::isa
