// What generated shaders must compute: the unoptimised nir interpreter, in a model of the scene.
#pragma once

#include "generated/scene.h"

namespace scoria::test {

// `modules` are a compute shader, or a vertex and a fragment shader.
Memory interpret_modules(const std::vector<Words>& modules, const Inputs& inputs,
                         uint32_t subgroup_size);

}  // namespace scoria::test
