// Seeded shaders that store random expressions, for the patterns that selection matches.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/nir/shader.h"

namespace scoria::test {

constexpr uint32_t kExpressionLanes = 64;
constexpr uint32_t kExpressionInputWords = 2 * kExpressionLanes;
constexpr uint32_t kExpressionsPerShader = 24;

// The inputs are small multiples of a half if `floats` is set, so that sums and products of them
// are the same fused or not. The results follow them in the buffer.
std::vector<uint32_t> expression_buffer(uint64_t seed, bool floats);

// Trees of `ops`, whose leaves are constants, push constants, and uniform and divergent loads. It
// takes the buffer's inputs as its push constants too. A result of another size becomes a word.
nir::Shader expression_shader(uint64_t seed, std::span<const nir::Op> ops, unsigned depth,
                              bool floats, Arena& arena, unsigned bits = 32);

}  // namespace scoria::test
