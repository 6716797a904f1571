#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/stage.h"

namespace scoria::test {

// A shader as SPIR-V 1.0, 1.3, 1.5 or 1.6. Throws std::runtime_error with glslang's messages.
std::vector<uint32_t> compile_glsl(const std::string& source, Stage stage = Stage::compute,
                                   unsigned minor_version = 5);
// The same program with calls inlined, returns merged and variables turned into phis. `further`
// also splits composites, folds, turns ifs into selects and joins blocks.
std::vector<uint32_t> in_ssa_form(const std::vector<uint32_t>& module, bool further = false);
// Adds what GLSL cannot say: floats of every size keep signed zeros, infinities and NaNs, and
// either flush or keep their denormals.
void add_float_controls(std::vector<uint32_t>& module, bool flushes);

}  // namespace scoria::test
