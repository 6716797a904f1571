#pragma once

#include <string>

#include "adreno/ir3/ir.h"

namespace scoria::ir3 {

// Instructions are fetched in groups of this many dwords.
constexpr uint32_t kWordsPerGroup = 32;

struct Code {
  std::span<const uint32_t> words;  // The instructions, padding, then the constant data.
  uint32_t instruction_words = 0;
  uint32_t padded_words = 0;
};

// Needs insert_delays. With `repeats`, it merges instructions into (rptN).
Code assemble(const Program& program, bool repeats);

// From the words alone, without the padding.
std::string disassemble(const Code& code);

}  // namespace scoria::ir3
