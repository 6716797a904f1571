// Chooses specialization constants for a compute shader whose application is not at hand.
#pragma once

#include <map>

#include "spirv_index.h"

namespace scoria::pipestat {

// SpecId -> 32-bit value.
using Specialization = std::map<uint32_t, uint32_t>;

// Constants keep their defaults, except for the workgroup width. GLSL's local_size_x_id defaults
// to 1, which no application runs and which lets a compiler treat every value as uniform. Such a
// width takes the largest default declared for the same SpecId, or 64 if that is 1 as well.
Specialization choose_specialization(const SpirvModule& module, const SpirvIndex& index);

}  // namespace scoria::pipestat
