#pragma once

#include "amd/lower/compile.h"
#include "compiler/nir/optimize.h"

namespace scoria {
class StageJob;
}

namespace scoria::amd {

// All of a compile that follows the front end. These allocate from the shader's arena, and a
// failure is a CompileError.
CompiledShader compile_stage(const Gpu& gpu, StageJob& job, const PipelineKey& key);

// For a shader that has been through nir::optimize_neutrally.
CompiledShader compile_nir(const Gpu& gpu, const nir::Shader& input, const PipelineKey& key,
                           const nir::PassContext& context);

}  // namespace scoria::amd
