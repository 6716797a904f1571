#include "tools/scoriac/targets.h"

#include "util/arena.h"
#include "util/bits.h"

#if SCORIA_WITH_ADRENO
#include "adreno/lower/compile.h"
#include "adreno/lower/compile_graphics.h"
#endif
#if SCORIA_WITH_AMD
#include "amd/lower/compile.h"
#endif

namespace scoria::scoriac {
namespace {

void append_code(std::string& code, std::span<const uint32_t> words) {
  code.append(reinterpret_cast<const char*>(words.data()), words.size_bytes());
}

bool is_compute(const CompileRequest& request) { return request.stages[0].stage == Stage::compute; }

#if SCORIA_WITH_AMD
std::optional<CompileFailure> compile_for_amd(std::string_view name, const CompileRequest& request,
                                              std::string& code) {
  constexpr size_t kStageAlignment = 256;
  const amd::Gpu& gpu = *amd::find_gpu(name);
  Arena arena;
  amd::CompiledShader first;
  amd::CompiledShader fragment;
  std::optional<CompileFailure> failure = is_compute(request)
                                              ? compile(gpu, request, arena, first)
                                              : compile(gpu, request, arena, first, fragment);
  append_code(code, first.code);
  if (!is_compute(request)) code.resize(align_up(code.size(), kStageAlignment));
  append_code(code, fragment.code);
  return failure;
}
#endif

#if SCORIA_WITH_ADRENO
std::optional<CompileFailure> compile_for_adreno(std::string_view name,
                                                 const CompileRequest& request, std::string& code) {
  const adreno::Gpu& gpu = *adreno::find_gpu(name);
  Arena arena;
  adreno::CompiledShader shader;
  adreno::CompiledGraphics graphics;
  std::optional<CompileFailure> failure = is_compute(request)
                                              ? compile(gpu, request, arena, shader)
                                              : compile_graphics(gpu, request, arena, graphics);
  append_code(code, is_compute(request) ? shader.code : graphics.code);
  return failure;
}
#endif

}  // namespace

std::vector<Target> targets() {
  std::vector<Target> all;
#if SCORIA_WITH_AMD
  for (const amd::Gpu& gpu : amd::gpus()) {
    all.push_back({gpu.name, amd::kBufferDescriptorBytes,
                   [](DebugFlags debug) { return debug.has(DebugFlag::wave32) ? 32U : 64U; },
                   compile_for_amd});
  }
#endif
#if SCORIA_WITH_ADRENO
  for (const adreno::Gpu& gpu : adreno::gpus()) {
    all.push_back({gpu.name, adreno::kDescriptorBytes,
                   [](DebugFlags) { return adreno::kSubgroupSize; }, compile_for_adreno});
  }
#endif
  return all;
}

}  // namespace scoria::scoriac
