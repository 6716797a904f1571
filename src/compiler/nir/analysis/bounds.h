// What is known of a scalar as an unsigned number. It follows from the instruction and the bounds
// of its sources, so it is computed once.
#pragma once

#include <cstdint>
#include <span>

#include "compiler/nir/shader.h"

namespace scoria::nir {

struct Bounds {
  static constexpr uint32_t kUnbounded = UINT32_MAX;

  uint32_t max = kUnbounded;  // Always kUnbounded for 64 bits.
  uint32_t zeros = 0;         // The bits, of the lowest 32, that are never set.

  unsigned trailing_zeros() const { return std::countr_one(zeros); }
};

// `sources` holds the bounds of the first three sources.
Bounds infer_bounds(const Shader& shader, Value value, const std::array<Bounds, 3>& sources);

std::span<const Bounds> analyze_bounds(const Shader& shader);

}  // namespace scoria::nir
