#include "adreno/lower/compile.h"

#include "adreno/ir3/pipeline.h"
#include "adreno/lower/compile_nir.h"
#include "adreno/lower/target.h"
#include "compiler/compilation.h"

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
          .relaxes_to_halves = true,
          .features = kFeatures};
}

}  // namespace

std::optional<CompileFailure> compile(const Gpu& gpu, const CompileRequest& request, Arena& arena,
                                      CompiledShader& shader) noexcept {
  return run_compile([&] {
    SCORIA_ASSERT(request.stages.size() == 1);
    Compilation compilation(request, gpu.name, list_passes, arena);
    if (compilation.run_front_end(options_for(gpu, compilation.key()))) {
      shader = compile_compute(gpu, *compilation.job(request.stages[0].stage), compilation.key());
    }
    compilation.finish();
  });
}

std::optional<CompileFailure> compile_graphics(const Gpu& gpu, const CompileRequest& request,
                                               Arena& arena, CompiledGraphics& graphics) noexcept {
  return run_compile([&] {
    Compilation compilation(request, gpu.name, list_passes, arena);
    if (compilation.run_front_end(options_for(gpu, compilation.key()))) {
      graphics = compile_linked(gpu, compilation, arena);
    }
    compilation.finish();
  });
}

std::vector<PassInfo> list_passes() { return list_all_passes(ir3::list_passes()); }

}  // namespace scoria::adreno
