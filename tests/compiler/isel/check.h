// Compiled code must compute on the simulator what nir's interpreter does.
#pragma once

#include <string_view>
#include <vector>

#include "compiler/nir/shader.h"

namespace scoria::test {

// In each of machine_modes(). The buffer's first words are the push constants too. With
// a tolerance, the words are floats that may differ by that fraction.
void check_against_interpreter(const nir::Shader& shader, const std::vector<uint32_t>& input,
                               double tolerance = 0, std::string_view more_flags = "");

}  // namespace scoria::test
