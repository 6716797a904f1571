// Seeded random compute shaders whose results are fully defined.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/nir/shader.h"

namespace scoria::test {

// One workgroup. It uses the storage buffer at set 0, binding 0, where each invocation owns a row.
constexpr uint32_t kRandomShaderInvocations = 8;
constexpr uint32_t kRandomShaderRowWords = 16;

// Built with a closed gate, so nothing is folded.
nir::Shader random_shader(uint64_t seed, Arena& arena);

std::vector<uint32_t> random_buffer(uint64_t seed);

}  // namespace scoria::test
