// The first part of the constant file, which the driver loads: the push constants from c0.x, then
// the workgroup count and the base workgroup. What a shader does not read takes no room, and nor
// do the last two where they are uniform buffers.
#pragma once

#include "adreno/lower/compile.h"
#include "compiler/nir/shader.h"

namespace scoria::adreno {

// Studies a shader that is not lowered yet, and sets those ranges. Returns the vec4s that they
// take.
uint32_t lay_out_arguments(const Gpu& gpu, const nir::Shader& shader, const PipelineKey& key,
                           ShaderConfig& config);

}  // namespace scoria::adreno
