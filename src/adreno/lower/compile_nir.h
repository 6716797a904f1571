#pragma once

#include "adreno/lower/compile.h"
#include "compiler/nir/optimize.h"

namespace scoria::adreno {

// All of a compile that follows the front end. It allocates from the shader's arena, and a failure
// is a CompileError.
CompiledShader compile_nir(const Gpu& gpu, const nir::Shader& input, const PipelineKey& key,
                           const nir::PassContext& context);

}  // namespace scoria::adreno
