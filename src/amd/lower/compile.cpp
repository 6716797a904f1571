#include "amd/lower/compile.h"

#include "amd/lower/compile_nir.h"
#include "compiler/link.h"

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
    nir::RewriteGate gate = make_gate(request.debug);
    const nir::PassContext context = {gate, request.debug, request.dumps};
    const nir::Shader input =
        translate_stage(request.stages[0], front_end_options(gpu), context, arena);
    shader = compile_nir(gpu, optimize_neutrally(input, context), request.key, context);
  });
}

std::optional<CompileFailure> compile(const Gpu& gpu, const CompileRequest& request, Arena& arena,
                                      CompiledShader& vertex, CompiledShader& fragment) noexcept {
  return run_compile([&] {
    nir::RewriteGate gate = make_gate(request.debug);
    const LinkedStages stages = link_stages(request, front_end_options(gpu), gate, arena);
    vertex = compile_nir(gpu, stages.vertex.shader, request.key, stages.vertex.context);
    if (stages.fragment) {
      fragment = compile_nir(gpu, stages.fragment->shader, request.key, stages.fragment->context);
      return;
    }
    nir::Interface interface(arena);
    interface.stage = Stage::fragment;
    fragment = compile_nir(gpu, nir::Shader(arena, interface), request.key, {gate, request.debug});
  });
}

}  // namespace scoria::amd
