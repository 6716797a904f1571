// A pipeline layout and graphics state for shaders that come without them.
#pragma once

#include "compiler/request.h"
#include "util/arena.h"

namespace scoria::scoriac {

// Attributes of four floats in one binding, and RGBA8 targets with one sample and no blending.
GraphicsKey plain_graphics_key();

// Gives each binding that a shader uses its place in its set, in the order of their numbers and
// with no gaps. An array gets room for the highest index that the shader may use, up to a limit.
std::array<SetLayout, kMaxDescriptorSets> derive_layout(std::span<const StageSource> sources,
                                                        uint32_t descriptor_bytes, DebugFlags debug,
                                                        Arena& arena);

}  // namespace scoria::scoriac
