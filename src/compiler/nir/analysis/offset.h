#pragma once

#include "compiler/nir/shader.h"
#include "util/bits.h"

namespace scoria::nir {

struct SplitOffset {
  Value base;  // kNoValue if the offset is constant.
  uint32_t constant;
};

// The rules keep the constant part of a sum outermost, so one step finds all of it.
inline SplitOffset split_offset(const Shader& shader, Value offset) {
  const Instr& instr = shader[offset];
  if (instr.op == Op::constant) return {kNoValue, low_word(instr.bits())};
  if (instr.op == Op::iadd && shader.is_constant(instr.words[1])) {
    return {instr.words[0], low_word(shader[instr.words[1]].bits())};
  }
  return {offset, 0};
}

}  // namespace scoria::nir
