#include "adreno/lower/compile.h"

#include "adreno/lower/compile_nir.h"
#include "adreno/lower/target.h"
#include "compiler/compile.h"

namespace scoria::adreno {
namespace {

constexpr vtn::Features kFeatures =
    vtn::kAllFeatures &
    ~(vtn::kFeatureFloat64 | vtn::kFeatureInt64Atomics | vtn::kFeatureDenormPreserve);

vtn::Options options_for(const Gpu& gpu, const PipelineKey& key) {
  return {.max_shared_bytes = gpu.local_memory_bytes,
          .max_workgroup_invocations = kMaxWorkgroupInvocations,
          .storage_unit_log2 = kStorageUnitLog2,
          .uniform_unit_log2 = kUniformUnitLog2,
          .wide_subgroups = key.subgroup_size > kSubgroupSize,
          .features = kFeatures};
}

}  // namespace

std::optional<CompileFailure> compile(const Gpu& gpu, const CompileRequest& request, Arena& arena,
                                      CompiledShader& shader) noexcept {
  return run_compile([&] {
    SCORIA_ASSERT(request.stages.size() == 1);
    nir::RewriteGate gate = make_gate(request.debug);
    const nir::PassContext context = {gate, request.debug, request.dumps};
    const nir::Shader input =
        translate_stage(request.stages[0], options_for(gpu, request.key), context, arena);
    shader = compile_nir(gpu, input, request.key, context);
  });
}

std::optional<CompileFailure> compile_graphics(const Gpu& gpu, const CompileRequest& request,
                                               Arena& arena, CompiledGraphics& graphics) noexcept {
  return run_compile([&] {
    nir::RewriteGate gate = make_gate(request.debug);
    const LinkedStages stages = link_stages(request, options_for(gpu, request.key), gate, arena);
    graphics = compile_linked(gpu, stages, request.key);
  });
}

}  // namespace scoria::adreno
