// The parts of a nir load, store or atomic, by their roles.
#pragma once

#include <span>

#include "compiler/nir/shader.h"
#include "util/bits.h"

namespace scoria::isel {

struct MemoryAccess {
  MemoryAccess(const nir::Shader& shader, nir::Value instruction)
      : value(instruction), op(shader.op(instruction)), access(shader[instruction].access()) {
    const std::span<const nir::Value> sources = shader.sources(value);
    const bool has_base = info(op).sources[0] != nir::Size::word;
    base = has_base ? sources[0] : nir::kNoValue;
    offset = sources[has_base];
    data = sources.subspan(has_base + 1);
    bytes = shader.type(data.empty() ? value : data[0]).bytes();
    words = div_round_up(bytes, 4);
  }

  bool is_shared() const { return (info(op).reads | info(op).writes) & nir::kStateShared; }
  bool is_private() const { return (info(op).reads | info(op).writes) & nir::kStatePrivate; }
  bool is_global() const { return info(op).sources[0] == nir::Size::double_word; }
  bool has_pointer() const { return is_global() || op == nir::Op::load_table; }
  bool is_narrow() const { return bytes < 4; }
  unsigned alignment() const { return 1U << access.alignment_log2; }

  nir::Value value;
  nir::Op op;
  nir::Access access;
  nir::Value base;  // The descriptor or the pointer, if there is one.
  nir::Value offset;
  std::span<const nir::Value> data;
  unsigned bytes;  // 1, 2 or whole words.
  unsigned words;
};

}  // namespace scoria::isel
