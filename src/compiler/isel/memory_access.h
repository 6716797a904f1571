// The parts of a nir load, store or atomic, by their roles.
#pragma once

#include <span>

#include "compiler/nir/shader.h"

namespace scoria::isel {

struct MemoryAccess {
  MemoryAccess(const nir::Shader& shader, nir::Value instruction)
      : value(instruction), op(shader.op(instruction)), access(shader[instruction].access()) {
    const std::span<const nir::Value> sources = shader.sources(value);
    const bool has_base = info(op).sources[0] == nir::Size::any;
    base = has_base ? sources[0] : nir::kNoValue;
    offset = sources[has_base];
    data = sources.subspan(has_base + 1);
    words = shader.type(data.empty() ? value : data[0]).components();
  }

  bool is_shared() const { return (info(op).reads | info(op).writes) & nir::kStateShared; }
  bool is_private() const { return (info(op).reads | info(op).writes) & nir::kStatePrivate; }
  unsigned alignment() const { return 1U << access.alignment_log2; }

  nir::Value value;
  nir::Op op;
  nir::Access access;
  nir::Value base;  // The descriptor or the pointer, if there is one.
  nir::Value offset;
  std::span<const nir::Value> data;
  unsigned words;
};

}  // namespace scoria::isel
