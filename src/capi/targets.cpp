#include "capi/targets.h"

#include "util/bits.h"

#if SCORIA_WITH_ADRENO
#include "adreno/driver/descriptor_sizes.h"
#include "adreno/lower/compile_graphics.h"
#endif
#if SCORIA_WITH_AMD
#include "amd/driver/descriptor_sizes.h"
#endif

namespace scoria::capi {
namespace {

void append_code(Binary& binary, std::span<const uint32_t> words) {
  binary.code.append(reinterpret_cast<const char*>(words.data()), words.size_bytes());
}

void set_statistics(Binary& binary, Stage stage, std::span<const Statistic> statistics) {
  binary.statistics[static_cast<size_t>(stage)] = statistics;
}

bool is_compute(const CompileRequest& request) { return request.stages[0].stage == Stage::compute; }

#if SCORIA_WITH_AMD
std::optional<CompileFailure> compile_for_amd(const Settings& settings,
                                              const CompileRequest& request, Arena& arena,
                                              Binary& binary) {
  constexpr size_t kStageAlignment = 256;
  const amd::Gpu& gpu = *amd::find_gpu(settings.target);
  amd::CompiledShader first;
  amd::CompiledShader fragment;
  std::optional<CompileFailure> failure = is_compute(request)
                                              ? compile(gpu, request, arena, first)
                                              : compile(gpu, request, arena, first, fragment);
  append_code(binary, first.code);
  if (!is_compute(request)) binary.code.resize(align_up(binary.code.size(), kStageAlignment));
  append_code(binary, fragment.code);
  binary.statistics.fill(first.statistics);
  set_statistics(binary, Stage::fragment, fragment.statistics);
  return failure;
}
#endif

#if SCORIA_WITH_ADRENO
std::optional<CompileFailure> compile_for_adreno(const Settings& settings,
                                                 const CompileRequest& request, Arena& arena,
                                                 Binary& binary) {
  const adreno::Gpu& gpu = *adreno::find_gpu(settings.target);
  adreno::CompiledShader shader;
  adreno::CompiledGraphics graphics;
  std::optional<CompileFailure> failure = is_compute(request)
                                              ? compile(gpu, request, arena, shader)
                                              : compile_graphics(gpu, request, arena, graphics);
  append_code(binary, is_compute(request) ? shader.code : graphics.code);
  set_statistics(binary, Stage::compute, shader.statistics);
  set_statistics(binary, Stage::vertex, graphics.statistics.first(graphics.vertex_statistics));
  set_statistics(binary, Stage::fragment, graphics.statistics.subspan(graphics.vertex_statistics));
  return failure;
}
#endif

std::optional<CompileFailure> compile_for_dxil(const Settings& settings,
                                               const CompileRequest& request, Arena& arena,
                                               Binary& binary) {
  dxil::CompiledShader shader;
  std::optional<CompileFailure> failure = compile(settings.dxil, request, arena, shader);
  append_code(binary, shader.container);
  set_statistics(binary, Stage::compute, shader.statistics);
  return failure;
}

std::vector<Target> list_targets() {
  std::vector<Target> all;
#if SCORIA_WITH_AMD
  for (const amd::Gpu& gpu : amd::gpus()) {
    all.push_back({std::string(gpu.name),
                   amd::kDescriptorSizes,
                   {32, 64},
                   [](DebugFlags debug) { return debug.has(DebugFlag::wave32) ? 32U : 64U; },
                   amd::list_passes,
                   compile_for_amd});
  }
#endif
#if SCORIA_WITH_ADRENO
  for (const adreno::Gpu& gpu : adreno::gpus()) {
    all.push_back({std::string(gpu.name),
                   adreno::kDescriptorSizes,
                   {adreno::kSubgroupSize, 2 * adreno::kSubgroupSize},
                   [](DebugFlags) { return adreno::kSubgroupSize; },
                   adreno::list_passes,
                   compile_for_adreno});
  }
#endif
  // DXIL reads neither the places of descriptors nor the subgroup size from its key.
  all.push_back({std::string(dxil::kTargetName),
                 {1, 1, 1, 1, 1, 1},
                 {},
                 [](DebugFlags) { return PipelineKey().subgroup_size; },
                 dxil::list_passes,
                 compile_for_dxil});
  return all;
}

}  // namespace

std::span<const Target> targets() {
  static const std::vector<Target> kTargets = list_targets();
  return kTargets;
}

}  // namespace scoria::capi
