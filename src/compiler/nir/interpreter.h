// Runs a shader that has not been lowered, as a reference for tests.
#pragma once

#include <cstdint>
#include <span>

#include "compiler/nir/shader.h"

namespace scoria::nir {

struct BoundBuffer {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t element = 0;
  std::span<std::byte> memory;
  uint64_t address = 0;  // Where global memory has it; 0 if nowhere.
};

struct InterpreterJob {
  std::array<uint32_t, 3> workgroup_count = {1, 1, 1};
  uint32_t subgroup_size = 64;
  std::span<const BoundBuffer> buffers;
  std::span<const std::byte> push_constants;
  uint64_t step_limit = 10'000'000;
};

// All invocations of a workgroup run in step. Out of bounds, a load gives zero and a store does
// nothing. A missing buffer or too many steps is a CompileError, and so is an image, an input or an
// output. A fragment shader runs as one subgroup that starts without helpers.
void interpret(const Shader& shader, const InterpreterJob& job);

}  // namespace scoria::nir
