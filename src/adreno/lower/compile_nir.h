// All of a compile that follows the front end. These allocate from the shader's arena, and a
// failure is a CompileError.
#pragma once

#include <functional>

#include "adreno/lower/compile_graphics.h"
#include "compiler/compilation.h"

namespace scoria {

SCORIA_STATE(adreno::ConstantRange, first_vec4, vec4s);
SCORIA_STATE(adreno::ShaderConfig, wave_size, full_vec4s, branch_stack, local_bytes,
             private_bytes_per_fiber, workgroup_size, local_id_register, workgroup_id_register,
             bindless_bases, plain_buffers, early_preamble, uses_uniform_buffers,
             uses_storage_buffers, constant_vec4s, push_constants, workgroup_count, base_workgroup,
             immediates, instruction_bytes, immediates_offset, constant_data_offset,
             constant_data_bytes);
SCORIA_STATE(adreno::Prefetch, texture, sampler, texture_base, sampler_base, location,
             first_register, components);

}  // namespace scoria

namespace scoria::adreno {

class StageInputs;

CompiledShader compile_compute(const Gpu& gpu, StageJob& job, const PipelineKey& key);
// For a compute shader as the front end leaves it.
CompiledShader compile_nir(const Gpu& gpu, const nir::Shader& input, const PipelineKey& key,
                           const nir::PassContext& context);

CompiledGraphics compile_linked(const Gpu& gpu, Compilation& compilation, Arena& arena);

// What the back end finds out about a graphics stage.
struct StageResult {
  bool reads_varyings = false;
  Prefetches prefetches = {};
  std::array<RegisterVector, nir::kLocationCount> outputs = {};
};

// For any stage. The job must keep `config`, which this completes. A graphics stage that is not
// lowered yet needs `inputs`. Unless the stage is assembly, `describe` gets the result before the
// last dumps are written.
CompiledShader compile_stage(const Gpu& gpu, StageJob& job, const PipelineKey& key,
                             ShaderConfig& config, StageInputs* inputs,
                             const std::function<void(const StageResult&)>& describe);

}  // namespace scoria::adreno
