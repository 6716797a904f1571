#pragma once

#include <span>

#include "compiler/nir/shader.h"

namespace scoria::nir {

// For each value, whether it may differ among the lanes of a subgroup that are active where it is
// defined. For each marker, whether the lanes may part at it: at the markers of an if with a
// divergent condition, at such a break_if, and at both ends of a loop that has one.
//
// A phi of a divergent if stays uniform if one source is undef and the other is uniform. A back end
// must then give every lane that value, as a scalar register does.
std::span<const bool> analyze_divergence(const Shader& shader);

}  // namespace scoria::nir
