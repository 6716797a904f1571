// All of a compile that follows the front end. These allocate from the shader's arena, and a
// failure is a CompileError.
#pragma once

#include "adreno/lower/compile_graphics.h"
#include "compiler/link.h"

namespace scoria::adreno {

class Target;

CompiledShader compile_nir(const Gpu& gpu, const nir::Shader& input, const PipelineKey& key,
                           const nir::PassContext& context);

CompiledGraphics compile_linked(const Gpu& gpu, const LinkedStages& stages, const PipelineKey& key);

struct CompiledStage {
  std::span<const uint32_t> code;
  std::span<const Statistic> statistics;
  bool reads_varyings = false;
  Prefetches prefetches = {};
  std::array<RegisterVector, nir::kLocationCount> outputs = {};
};

// For any stage. Completes the config that `target` has begun.
CompiledStage compile_lowered(const Gpu& gpu, const nir::Shader& shader, const Target& target,
                              const nir::PassContext& context, ShaderConfig& config);

}  // namespace scoria::adreno
