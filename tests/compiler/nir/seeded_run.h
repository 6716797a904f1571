// Runs any compute shader in the interpreter on made-up inputs, so that a dump can be a value test.
#pragma once

#include <string>

#include "compiler/nir/shader.h"

namespace scoria::test {

// "same values", or the first word of a buffer in which the two differ. Push constants are small
// integers, and buffers hold small integers or small whole floats, whose sums and products are
// exact.
std::string compare_values(const nir::Shader& before, const nir::Shader& after);

}  // namespace scoria::test
