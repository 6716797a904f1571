#pragma once

#include <string>

#include "amd/aco/ir.h"

namespace scoria::aco {

struct InstructionCounts {
  uint32_t all = 0;
  uint32_t branches = 0;
  uint32_t valu = 0;
  uint32_t salu = 0;  // Without waits, branches and the like.
  uint32_t vmem = 0;
  uint32_t smem = 0;
  uint32_t lds = 0;
  uint32_t vmem_clauses = 0;  // A lone instruction counts as one.
  uint32_t smem_clauses = 0;
};

struct Code {
  std::span<const uint32_t> words;  // The instructions, padding, then the constant data.
  uint32_t instruction_words = 0;
  InstructionCounts counts;
};

// With `idle_after_each`, s_nop follows each instruction and no clause is formed.
Code assemble(const Program& program, bool idle_after_each);

// From the words alone, as text that llvm-mc assembles into the same words.
std::string disassemble(const Program& program, const Code& code);

}  // namespace scoria::aco
