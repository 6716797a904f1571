// A pipeline layout for a shader that comes without one.
#pragma once

#include "compiler/request.h"
#include "util/arena.h"

namespace scoria::scoriac {

// Gives each binding that the shader uses its place in its set, in the order of their numbers and
// with no gaps. An array gets room for the highest index that the shader may use, up to a limit.
std::array<SetLayout, kMaxDescriptorSets> derive_layout(const StageSource& source,
                                                        uint32_t descriptor_bytes, DebugFlags debug,
                                                        Arena& arena);

}  // namespace scoria::scoriac
