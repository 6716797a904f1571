#pragma once

#include "amd/lower/compile.h"
#include "compiler/nir/optimize.h"

namespace scoria::amd {

// All of a compile that follows nir::optimize_neutrally. It allocates from the shader's arena, and
// a failure is a CompileError.
CompiledShader compile_nir(const Gpu& gpu, const nir::Shader& input, const PipelineKey& key,
                           const nir::PassContext& context);

}  // namespace scoria::amd
