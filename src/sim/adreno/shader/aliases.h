// What alias.tex and alias.rt put in the place of registers.
#pragma once

#include <optional>

#include "sim/adreno/shader/step.h"

namespace scoria::sim::adreno {

// The table for the next texture instruction. Only that instruction reads the sources.
struct Aliases {
  struct Entry {
    Register name;
    isa::Operand source;
    Domain domain = Domain::bits;
    uint32_t value = 0;  // Of a source that is no register.
  };

  // Null if the register stands for itself.
  const Entry* find(Register reg) const {
    for (unsigned index = 0; index < size; ++index) {
      if (entries[index].name.number == reg.number && entries[index].name.half == reg.half)
        return &entries[index];
    }
    return nullptr;
  }

  unsigned size = 0;
  unsigned declared_size = 0;
  std::optional<uint32_t> after_output;  // The position that follows the last alias.rt.
  std::array<Entry, isa::kMaxAliases> entries;
};

struct OutputAlias {
  uint32_t bits;
  bool half;
};

}  // namespace scoria::sim::adreno
