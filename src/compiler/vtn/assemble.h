// SPIR-V from text.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "util/arena.h"

namespace scoria::vtn {

struct Assembled {
  std::span<const uint32_t> words;
  std::span<const uint32_t> lines;  // For each word. Empty if the text was a binary module.
};

bool is_binary_module(std::string_view bytes);

// Reads what disassemble() writes, with an instruction on each line. An id may also be a name, and
// a literal of any size a plain number. The bytes of a binary module are copied as they are. Errors
// are CompileErrors that read "LINE: cause".
Assembled assemble(std::string_view text, Arena& arena);

}  // namespace scoria::vtn
