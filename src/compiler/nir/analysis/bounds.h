// What is known of a scalar as an unsigned number. It follows from the instruction and the bounds
// of its sources, so it is computed once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "compiler/nir/shader.h"

namespace scoria::nir {

struct Bounds {
  static constexpr uint32_t kUnbounded = UINT32_MAX;

  uint32_t max = kUnbounded;  // Always kUnbounded for 64 bits.
  uint32_t zeros = 0;         // The bits, of the lowest 32, that are never set.

  unsigned trailing_zeros() const { return std::countr_one(zeros); }
};

// Each of the two facts limits the other, and the size limits both.
inline Bounds tightened(Bounds bounds, unsigned bits) {
  const unsigned width = std::min<unsigned>(std::bit_width(bounds.max), bits);
  bounds.zeros |= static_cast<uint32_t>(UINT64_MAX << width);
  bounds.max = std::min(bounds.max, ~bounds.zeros);
  return bounds;
}

inline Bounds bounds_of_constant(Type type, uint64_t bits) {
  const auto word = static_cast<uint32_t>(bits);
  return type.bits() > 32 ? Bounds() : Bounds{word, ~word};
}

// For a scalar of at most 32 bits, given the bounds of its first three sources.
Bounds combine_bounds(const Shader& shader, Value value, Bounds a, Bounds b, Bounds c);

// `bounds_of(Value)` gives those of a source.
template <typename Lookup>
Bounds infer_bounds(const Shader& shader, Value value, const Lookup& bounds_of) {
  const Instr& instr = shader[value];
  if (instr.type.components() != 1 || instr.type.bits() > 32) return {};
  if (instr.op == Op::constant) return bounds_of_constant(instr.type, instr.bits());
  if (instr.type == kBool || info(instr.op).is(kTraitFloating | kTraitLoad)) {
    return tightened({}, instr.type.bits());
  }
  const std::span<const Value> sources = shader.sources(value);
  const auto at = [&](size_t i) { return i < sources.size() ? bounds_of(sources[i]) : Bounds(); };
  return combine_bounds(shader, value, at(0), at(1), at(2));
}

// A loop_phi of 32 bits that grows by the same step on every trip. The step and the limit are
// constants or come from before the loop.
struct Counter {
  Value step;
  bool is_tested = false;  // A break ends the loop once it, or its next value, reaches a limit.
  bool is_signed = false;
  bool is_inclusive = false;  // The loop goes on at the limit itself.
  Value limit = kNoValue;     // Or one that is only known in the loop.
};

std::optional<Counter> find_counter(const Shader& shader, Value loop_phi);
Bounds counter_bounds(const Counter& counter, Bounds first, Bounds step, Bounds limit);

std::span<const Bounds> analyze_bounds(const Shader& shader);

}  // namespace scoria::nir
