#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/stage.h"

namespace scoria::test {

// A shader as SPIR-V 1.5. Throws std::runtime_error with glslang's messages.
std::vector<uint32_t> compile_glsl(const std::string& source, Stage stage = Stage::compute);
// The same program with calls inlined, returns merged and variables turned into phis.
std::vector<uint32_t> in_ssa_form(const std::vector<uint32_t>& module);

}  // namespace scoria::test
