#pragma once

#include <string>

#include "adreno/ir3/ir.h"
#include "compiler/code_place.h"

namespace scoria::ir3 {

// Instructions are fetched in groups of this many dwords.
constexpr uint32_t kWordsPerGroup = 32;

struct Code {
  adreno::Generation generation = {};
  std::span<const uint32_t> words;  // The instructions, padding, then the constant data.
  uint32_t instruction_words = 0;
  uint32_t padded_words = 0;
  std::span<const CodePlace> places;  // Of each instruction, if asked for.
};

// Needs insert_delays. With `repeats`, it merges instructions into (rptN).
Code assemble(const Program& program, bool repeats, bool locates = false);

// From the words alone, without the padding.
std::string disassemble(const Code& code);

// Reads that text, which may have been edited. Errors read "LINE: cause".
Code reassemble(adreno::Generation generation, std::string_view text,
                std::span<const uint32_t> data, Arena& arena);

}  // namespace scoria::ir3
