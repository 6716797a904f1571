#pragma once

#include "adreno/hw/gpu.h"
#include "vulkan/description.h"

namespace scoria::adreno {

// Adds the optional features and extensions whose shaders the compiler takes.
void describe_shader_features(const Gpu& gpu, vk::Description& description);

}  // namespace scoria::adreno
