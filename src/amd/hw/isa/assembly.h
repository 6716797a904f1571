// Machine code as text, in LLVM's syntax: llvm-mc assembles what is printed into the same bytes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amd/hw/isa/instruction.h"

namespace scoria::amd::isa {

// Such as "v3", "s[4:7]" or "vcc".
std::string register_name(Code code, unsigned dwords);

// One line without its end. A branch shows its distance.
std::string print(const Instruction& instruction, Generation generation, unsigned wave_size);

// A line for each instruction, with labels at the targets of branches. Words that are no
// instruction, or that an assembler would encode differently, appear as .long.
std::string disassemble(std::span<const uint32_t> code, Generation generation, unsigned wave_size);

// Reads what disassemble writes. A mnemonic without a suffix such as _e32 takes the shortest
// encoding that fits. Errors are CompileErrors that read "LINE: cause".
std::vector<uint32_t> assemble(std::string_view text, Generation generation, unsigned wave_size);

}  // namespace scoria::amd::isa
