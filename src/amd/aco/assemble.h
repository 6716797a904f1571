#pragma once

#include <string>

#include "amd/aco/ir.h"
#include "compiler/code_place.h"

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
  uint32_t data_words = 0;
  std::span<const CodePlace> places;  // Of each instruction, if asked for.
  bool has_long_branch = false;       // Those use Program::spare_sgprs.
};

// With `idle_after_each`, s_nop follows each instruction and no clause is formed.
Code assemble(const Program& program, bool idle_after_each, bool locates = false);

// From the words alone, as text that llvm-mc assembles into the same words.
std::string disassemble(const Code& code, const amd::Gpu& gpu, uint32_t wave_size);
inline std::string disassemble(const Program& program, const Code& code) {
  return disassemble(code, *program.gpu, program.wave_size);
}

// Reads that text, whose last words are constant data. Its instructions may have been edited: they
// get their padding, and the distance to the data, anew. Errors read "LINE: cause".
Code reassemble(std::string_view text, const amd::Gpu& gpu, uint32_t wave_size, uint32_t data_words,
                Arena& arena);

}  // namespace scoria::aco
