#include "amd/lower/compile.h"

#include "amd/aco/pipeline.h"
#include "amd/lower/compile_nir.h"
#include "compiler/compilation.h"

namespace scoria::amd {
namespace {

constexpr uint32_t kMaxWorkgroupInvocations = 1024;

vtn::Options front_end_options(const Gpu& gpu) {
  return {.max_shared_bytes = gpu.lds_bytes_per_workgroup,
          .max_workgroup_invocations = kMaxWorkgroupInvocations,
          .features = vtn::kAllFeatures};
}

}  // namespace

std::optional<CompileFailure> compile(const Gpu& gpu, const CompileRequest& request, Arena& arena,
                                      CompiledShader& shader) noexcept {
  return run_compile([&] {
    SCORIA_ASSERT(request.stages.size() == 1);
    Compilation compilation(request, gpu.name, list_passes, arena);
    if (compilation.run_front_end(front_end_options(gpu))) {
      shader = compile_stage(gpu, *compilation.job(request.stages[0].stage), compilation.key());
    }
    compilation.finish();
  });
}

std::optional<CompileFailure> compile(const Gpu& gpu, const CompileRequest& request, Arena& arena,
                                      CompiledShader& vertex, CompiledShader& fragment) noexcept {
  return run_compile([&] {
    Compilation compilation(request, gpu.name, list_passes, arena);
    if (compilation.run_front_end(front_end_options(gpu))) {
      const PipelineKey& key = compilation.key();
      if (StageJob* job = compilation.job(Stage::vertex)) vertex = compile_stage(gpu, *job, key);
      if (StageJob* job = compilation.job(Stage::fragment)) {
        fragment = compile_stage(gpu, *job, key);
      } else if (request.passes.empty()) {
        nir::Interface interface(arena);
        interface.stage = Stage::fragment;
        fragment = compile_nir(gpu, nir::Shader(arena, interface), key,
                               {compilation.gate(), request.debug});
      }
    }
    compilation.finish();
  });
}

std::vector<PassInfo> list_passes() { return list_all_passes(aco::list_passes()); }

}  // namespace scoria::amd
