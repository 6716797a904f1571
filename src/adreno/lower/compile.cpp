#include "adreno/lower/compile.h"

#include "adreno/lower/compile_nir.h"
#include "adreno/lower/target.h"
#include "compiler/compile.h"

namespace scoria::adreno {
namespace {

constexpr vtn::Features kFeatures =
    vtn::kAllFeatures &
    ~(vtn::kFeatureFloat64 | vtn::kFeatureInt64Atomics | vtn::kFeatureDenormPreserve);

}  // namespace

std::optional<CompileFailure> compile(const Gpu& gpu, const CompileRequest& request, Arena& arena,
                                      CompiledShader& shader) noexcept {
  return run_compile([&] {
    SCORIA_ASSERT(request.stages.size() == 1);
    const vtn::Options options = {.max_shared_bytes = gpu.local_memory_bytes,
                                  .max_workgroup_invocations = kMaxWorkgroupInvocations,
                                  .storage_unit_log2 = kStorageUnitLog2,
                                  .uniform_unit_log2 = kUniformUnitLog2,
                                  .wide_subgroups = request.key.subgroup_size > kSubgroupSize,
                                  .features = kFeatures};
    nir::RewriteGate gate = make_gate(request.debug);
    const nir::PassContext context = {gate, request.debug, request.dumps};
    const nir::Shader input = translate_stage(request.stages[0], options, context, arena);
    shader = compile_nir(gpu, input, request.key, context);
  });
}

}  // namespace scoria::adreno
