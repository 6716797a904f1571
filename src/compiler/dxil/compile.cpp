#include "compiler/dxil/compile.h"

#include "compiler/compilation.h"
#include "compiler/compile.h"
#include "compiler/dxil/container/container.h"
#include "compiler/dxil/isel/select.h"
#include "compiler/dxil/llvm/print.h"
#include "compiler/dxil/lower/target.h"
#include "compiler/dxil/metadata.h"
#include "compiler/nir/descriptors.h"
#include "util/text.h"

namespace scoria {
namespace {

// What lowering hands on to selection.
struct Lowered {
  dxil::ShaderModel model = {};
  dxil::Layout layout;
};

}  // namespace

SCORIA_STATE(dxil::Layout, element_counts, dispatch_base);
SCORIA_STATE(Lowered, model, layout);

}  // namespace scoria

namespace scoria::dxil {
namespace {

constexpr uint32_t kMaxSharedBytes = 32768;
constexpr uint32_t kMaxWorkgroupInvocations = 1024;
constexpr uint32_t kMaxWorkgroupDepth = 64;
constexpr uint32_t kSmallestWave = 4;

// What is beyond the model is refused where it is used, which gives the better message.
constexpr vtn::Options kFrontEndOptions = {.max_shared_bytes = kMaxSharedBytes,
                                           .max_workgroup_invocations = kMaxWorkgroupInvocations,
                                           .wide_subgroups = true,
                                           .features = vtn::kAllFeatures};

void check_wave_size(const Options& options) {
  const uint32_t lanes = options.wave_size;
  if (lanes == 0) return;
  if (!std::has_single_bit(lanes) || lanes < kSmallestWave || lanes > kLargestWave) {
    cannot_express(fmt::format("subgroups of {}", lanes));
  }
  require_model(options.model, kWithWaveSize, "a required subgroup size");
}

void check_limits(const Program& program) {
  if (program.workgroup_size[2] > kMaxWorkgroupDepth) {
    cannot_express(fmt::format("a workgroup of more than {} in z", kMaxWorkgroupDepth));
  }
  if (program.shared_bytes > kMaxSharedBytes) {
    cannot_express(fmt::format("more than {} bytes of shared memory", kMaxSharedBytes));
  }
}

// A handle of DXIL is no number.
void check_descriptors(const StageJob& job, const nir::Shader& shader) {
  for (const nir::Value value : values(shader)) {
    const std::span<const nir::Value> sources = shader.sources(value);
    for (size_t i = 0; i < sources.size(); ++i) {
      const bool takes_one = i < descriptor_count(shader.op(value));
      job.require(takes_one == (shader.op(sources[i]) == nir::Op::descriptor),
                  "for dxil, a descriptor goes straight to an access and nowhere else");
    }
  }
}

std::string listing(const Program& program, std::span<const Feature> features) {
  constexpr std::string_view kRegisterLetters = "tubs";  // By ResourceClass.
  std::string text = fmt::format("; cs_6_{}\n", minor_of(program.model));
  for (const Feature& feature : features) append(text, "; needs {}\n", feature.name);
  for (const Resource& resource : program.resources) {
    append(text, "; {}: register({}{}, space{})", resource.name,
           kRegisterLetters[static_cast<size_t>(resource.resource_class)], resource.first_register,
           resource.space);
    if (resource.count == kUnbounded) {
      text += ", unbounded";
    } else if (resource.count > 1) {
      append(text, ", {} elements", resource.count);
    }
    text += '\n';
  }
  return text + print(program.module);
}

std::span<const Statistic> count(const Program& program, size_t bytes, Arena& arena) {
  const uint32_t blocks = program.module.block_count();
  const Statistic statistics[] = {
      {"Instructions", "LLVM instructions", program.module.instructions.size() - blocks},
      {"Blocks", "Basic blocks", blocks},
      {"Code size", "Bytes in the container", bytes},
      {"Resources", "Ranges of registers", program.resources.size()},
      {"Shared memory", "Bytes for each workgroup", program.shared_bytes},
  };
  return arena.copy(std::span<const Statistic>(statistics));
}

CompiledShader compile_stage(const Options& options, StageJob& job, const PipelineKey& key) {
  job.require(job.phase() <= Phase::lowered, "for dxil, compiling goes on only from SPIR-V or nir");
  Lowered lowered;
  job.keep("lowered", lowered, Phase::lowered, Phase::lowered);
  if (job.phase() < Phase::lowered) {
    lowered = {options.model, {count_elements(job.linked().shader, key), key.dispatch_base}};
    Target target(options.model);
    job.lower(job.linked().shader, target);
  }
  job.require(lowered.model == options.model,
              fmt::format("this was lowered for shader model 6.{}", minor_of(lowered.model)));

  Program program(job.arena());
  program.model = options.model;
  program.wave_size = options.wave_size;
  const nir::Shader selected = job.finish_lowering();
  if (job.context().debug.has(DebugFlag::validate)) check_descriptors(job, selected);
  select_instructions(selected, lowered.layout, program);
  check_limits(program);
  const std::vector<Feature> features = find_features(program);
  add_metadata(program, features);
  DumpSink* dumps = job.context().dumps;
  if (dumps && dumps->wants(DebugFlag::ir)) {
    dumps->write(DebugFlag::ir, backend::kSelectStep, "ll", listing(program, features));
  }

  const std::vector<uint32_t> words = write_container(program, features);
  const CompiledShader shader = {job.arena().copy(std::span(words)),
                                 count(program, std::span(words).size_bytes(), job.arena())};
  job.finish([&] { return listing(program, features); }, {}, shader.statistics);
  return shader;
}

}  // namespace

void check_stage(Stage stage) {
  if (stage == Stage::compute) return;
  fail(ErrorKind::unsupported,
       "the dxil target takes only compute shaders, and this is a {} shader",
       stage == Stage::vertex ? "vertex" : "fragment");
}

std::optional<CompileFailure> compile(const Options& options, const CompileRequest& request,
                                      Arena& arena, CompiledShader& shader) noexcept {
  return run_compile([&] {
    check_stage(request.stages[0].stage);
    check_wave_size(options);
    Compilation compilation(request, kTargetName, list_passes, arena);
    if (compilation.run_front_end(kFrontEndOptions)) {
      shader = compile_stage(options, *compilation.job(Stage::compute), compilation.key());
    }
    compilation.finish();
  });
}

std::vector<PassInfo> list_passes() { return list_all_passes({}); }

}  // namespace scoria::dxil
