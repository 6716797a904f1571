// Random, structured compute shaders whose results are defined, with inputs for them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace scoria::test {

constexpr uint32_t kGeneratedWorkgroups = 2;
constexpr uint32_t kGeneratedUniformBinding = 1;  // The other bindings are storage buffers.

struct GeneratedInputs {
  std::vector<uint32_t> push_constants;
  std::vector<std::vector<uint32_t>> buffers;  // By their bindings in frame.glsl.
};

// GLSL with a statement on each line. `frame` is the text of frame.glsl.
std::string generate_shader(uint64_t seed, const std::string& frame);
GeneratedInputs generate_inputs(uint64_t seed);

}  // namespace scoria::test
