#pragma once

#include "compiler/vtn/context.h"

namespace scoria::vtn {

// Only those that change the meaning of a shader are kept, and none of them has two operands.
struct Decoration {
  static constexpr uint32_t kWhole = UINT32_MAX;

  uint32_t kind;
  uint32_t member;
  uint32_t operand;
  const Decoration* next;
};

void translate_annotation(Context& context, Instruction instruction);

// The operand of the id's decoration of that kind; 0 if it takes none.
std::optional<uint32_t> find_decoration(Context& context, uint32_t id, spv::Decoration kind);

// Does nothing unless the decoration is one of an input or output.
void decorate_io(IoDecorations& io, const Decoration& decoration);

// 0 unless the decoration qualifies memory.
Qualifiers qualifier_of(const Decoration& decoration);

}  // namespace scoria::vtn
