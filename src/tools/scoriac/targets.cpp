#include "tools/scoriac/targets.h"

#include "util/arena.h"

#if SCORIA_WITH_AMD
#include "amd/lower/compile.h"
#endif

namespace scoria::scoriac {
namespace {

#if SCORIA_WITH_AMD
uint32_t amd_subgroup_size(DebugFlags debug) { return debug.has(DebugFlag::wave32) ? 32 : 64; }

std::optional<CompileFailure> compile_for_amd(std::string_view name, const CompileRequest& request,
                                              std::string& code) {
  Arena arena;
  amd::CompiledShader shader;
  std::optional<CompileFailure> failure =
      amd::compile(*amd::find_gpu(name), request, arena, shader);
  code.assign(reinterpret_cast<const char*>(shader.code.data()), shader.code.size_bytes());
  return failure;
}
#endif

}  // namespace

std::vector<Target> targets() {
  std::vector<Target> all;
#if SCORIA_WITH_AMD
  for (const amd::Gpu& gpu : amd::gpus()) {
    all.push_back({gpu.name, amd::kBufferDescriptorBytes, amd_subgroup_size, compile_for_amd});
  }
#endif
  return all;
}

}  // namespace scoria::scoriac
