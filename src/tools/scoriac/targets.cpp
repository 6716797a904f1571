#include "tools/scoriac/targets.h"

#include "util/arena.h"

#if SCORIA_WITH_ADRENO
#include "adreno/lower/compile.h"
#endif
#if SCORIA_WITH_AMD
#include "amd/lower/compile.h"
#endif

namespace scoria::scoriac {
namespace {

template <typename CompiledShader, auto find_gpu>
std::optional<CompileFailure> compile_for(std::string_view name, const CompileRequest& request,
                                          std::string& code) {
  Arena arena;
  CompiledShader shader;
  std::optional<CompileFailure> failure = compile(*find_gpu(name), request, arena, shader);
  code.assign(reinterpret_cast<const char*>(shader.code.data()), shader.code.size_bytes());
  return failure;
}

}  // namespace

std::vector<Target> targets() {
  std::vector<Target> all;
#if SCORIA_WITH_AMD
  for (const amd::Gpu& gpu : amd::gpus()) {
    all.push_back({gpu.name, amd::kBufferDescriptorBytes,
                   [](DebugFlags debug) { return debug.has(DebugFlag::wave32) ? 32U : 64U; },
                   compile_for<amd::CompiledShader, amd::find_gpu>});
  }
#endif
#if SCORIA_WITH_ADRENO
  for (const adreno::Gpu& gpu : adreno::gpus()) {
    all.push_back({gpu.name, adreno::kDescriptorBytes,
                   [](DebugFlags) { return adreno::kSubgroupSize; },
                   compile_for<adreno::CompiledShader, adreno::find_gpu>});
  }
#endif
  return all;
}

}  // namespace scoria::scoriac
