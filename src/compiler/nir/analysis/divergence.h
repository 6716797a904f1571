#pragma once

#include <span>

#include "compiler/nir/shader.h"

namespace scoria::nir {

// What a phi of a divergent if is when one source is undef and the other is uniform. It stays
// uniform only if the back end gives every lane that value, as a scalar register does.
enum class UndefPhis : uint8_t { uniform, divergent };

// For each value, whether it may differ among the lanes of a subgroup that are active where it is
// defined. For each marker, whether the lanes may part at it: at the markers of an if with a
// divergent condition, at such a break_if, and at both ends of a loop that has one.
std::span<const bool> analyze_divergence(const Shader& shader,
                                         UndefPhis undef_phis = UndefPhis::uniform);

}  // namespace scoria::nir
