// Modules, texts and archives, each compiled to the end with the IR validated after every pass.
#include <cstdlib>
#include <memory>

#include "capi/pipeline_key.h"
#include "capi/targets.h"
#include "compiler/compile.h"
#include "fuzz/mutators/mutators.h"
#include "fuzz/target.h"
#include "scoria/scoria.h"
#include "util/dump.h"
#include "util/hash.h"
#include "util/text.h"

namespace scoria::fuzz {
namespace {

// Writes every varying that the tests' fragment shaders read.
std::string vertex_shader() {
  std::string text = "nir 1 vs\n%a = load_attribute [0.x]\n";
  for (unsigned slot = 0; slot < 64; ++slot) append(text, "%v{0} = iadd %a, {0}\n", slot);
  for (unsigned slot = 0; slot < 64; ++slot) {
    append(text, "store_output %v{} [{}.{}]\n", slot, slot / 4, "xyzw"[slot % 4]);
  }
  for (const char axis : {'x', 'y', 'z', 'w'})
    append(text, "store_output %a [position.{}]\n", axis);
  return text;
}

DebugFlags some_flags(Random& random) {
  DebugFlags flags;
  flags.set(DebugFlag::validate);
  for (const DebugFlag flag : {DebugFlag::noopt, DebugFlag::spill, DebugFlag::shuffle}) {
    if (random.below(6) == 0) flags.set(flag);
  }
  return flags;
}

capture::Pipeline some_state(Stage stage, const capi::Target& gpu, Random& random) {
  capture::Pipeline pipeline = {.shaders = {{stage}}, .graphics = capi::plain_graphics()};
  pipeline.robust_buffer_access = random.below(2);
  pipeline.dispatch_base = random.below(4) == 0;
  if (gpu.is_gpu() && gpu.name != "gfx900")
    pipeline.subgroup_size = pick(gpu.subgroup_sizes, random);
  capture::Graphics& graphics = pipeline.graphics;
  graphics.samples = random.below(2) ? 1 : 4;
  graphics.min_sample_shading = random.below(4) == 0 ? 1 : 0;
  graphics.alpha_to_coverage = random.below(4) == 0;
  graphics.view_mask = random.below(4) == 0 ? 3 : 0;
  if (random.below(4) == 0) graphics.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  return pipeline;
}

class Discard final : public DumpSink {
 public:
  bool wants(DebugFlag kind) const override {
    return kind == DebugFlag::spirv || kind == DebugFlag::nir || kind == DebugFlag::assembly;
  }
  void write(DebugFlag, std::string_view, std::string_view, std::string_view) override {}
};

std::optional<CompileFailure> compile_for(const capi::Target& gpu, const vtn::Module& module,
                                          Random& random) {
  static const std::string kVertexShader = vertex_shader();
  std::optional<CompileFailure> failure;
  const std::optional<CompileFailure> early_failure = run_compile([&] {
    const Stage stage = vtn::find_stage(module, "main").value_or(Stage::compute);
    const StageSource sources[] = {
        {.stage = Stage::vertex, .text = {TextForm::nir, "vs", kVertexShader}},
        {stage, &module, "main"}};
    if (!gpu.is_gpu() && stage != Stage::compute) return;
    Discard dumps;
    Arena arena;
    CompileRequest request = {.stages = std::span(sources).last(stage == Stage::fragment ? 2 : 1),
                              .debug = some_flags(random),
                              .dumps = random.below(32) == 0 ? &dumps : nullptr};
    capture::Pipeline pipeline = some_state(stage, gpu, random);
    DebugFlags keeps_all;  // So that the layout has the bindings of dead code too.
    keeps_all.set(DebugFlag::noopt);
    pipeline.bindings = capi::derive_bindings(request.stages.last(1), keeps_all);
    request.key = capi::make_key(pipeline, gpu, request.debug, arena).key;
    capi::Binary binary;
    failure = gpu.compile({gpu.name}, request, arena, binary);
  });
  return early_failure ? early_failure : failure;
}

std::string refusal(const CompileFailure& failure) {
  const bool is_of_the_input =
      failure.kind == ErrorKind::invalid_input || failure.kind == ErrorKind::unsupported;
  if (!is_of_the_input || failure.message.empty()) report_finding(failure.message);
  return failure.message;
}

template <typename T>
using Handle = std::unique_ptr<T, void (*)(T*)>;

// IR that a person has edited may break a pass, and then the pass may say so in its own words.
enum class Faults : uint8_t { are_findings, are_refusals };

// Goes through the C API, as scoriac does.
class Session {
 public:
  Session(std::string_view input, Faults faults)
      : input_(input), faults_(faults), random_(hash_bytes(std::as_bytes(std::span(input)))) {
    setenv("SCORIA_DEBUG", "validate",
           true);  // NOLINT(concurrency-mt-unsafe): there is one thread.
  }

  std::string compile_text(const char* name) {
    ScoriaPipeline* created = nullptr;
    if (!succeeds(scoria_pipeline_create(&created))) return message_;
    const Handle<ScoriaPipeline> pipeline(created, scoria_pipeline_destroy);
    if (succeeds(
            scoria_pipeline_add_shader(created, name, input_.data(), input_.size(), nullptr))) {
      compile(*pipeline);
    }
    return message_;
  }

  std::string compile_archive() {
    ScoriaArchive* opened = nullptr;
    if (!succeeds(scoria_archive_open("input", input_.data(), input_.size(), &opened)))
      return message_;
    const Handle<ScoriaArchive> archive(opened, scoria_archive_destroy);
    for (size_t index = 0; scoria_archive_pipeline_name(opened, index); ++index) {
      ScoriaPipeline* read = nullptr;
      if (!succeeds(scoria_archive_read(opened, index, &read))) continue;
      compile(*Handle<ScoriaPipeline>(read, scoria_pipeline_destroy));
    }
    return message_;
  }

 private:
  // The one that the text names, if any.
  const char* gpu() {
    const std::span<const capi::Target> gpus = capi::targets();
    for (const capi::Target& gpu : gpus) {
      if (input_.find(" " + gpu.name) != std::string_view::npos) return gpu.name.c_str();
    }
    return pick(gpus, random_).name.c_str();
  }

  void compile(const ScoriaPipeline& pipeline) {
    constexpr uint32_t kEveryOutput = 2 * SCORIA_OUTPUT_CAPTURE - 1;
    ScoriaCompiler* created = nullptr;
    if (!succeeds(scoria_compiler_create(gpu(), &created))) return;
    const Handle<ScoriaCompiler> compiler(created, scoria_compiler_destroy);
    const uint32_t outputs = random_.below(8) ? uint32_t{SCORIA_OUTPUT_CODE} : kEveryOutput;
    ScoriaResult* result = nullptr;
    succeeds(scoria_compile(created, &pipeline, outputs, &result));
    scoria_result_destroy(result);
  }

  bool succeeds(ScoriaError* returned) {
    if (!returned) return true;
    const Handle<ScoriaError> error(returned, scoria_error_destroy);
    const ScoriaErrorKind kind = scoria_error_kind(returned);
    message_ = scoria_error_message(returned);
    const bool is_refusal = kind == SCORIA_ERROR_INVALID_INPUT ||
                            kind == SCORIA_ERROR_UNSUPPORTED ||
                            (kind == SCORIA_ERROR_INTERNAL && faults_ == Faults::are_refusals);
    if (!is_refusal || *scoria_error_cause(returned) == '\0') report_finding(message_);
    return false;
  }

  std::string_view input_;
  Faults faults_;
  Random random_;
  std::string message_;  // The last.
};

}  // namespace

// For one GPU of each vendor, and for DXIL.
std::string compile_module(std::string_view input) {
  const Words words = words_of(input);
  vtn::Module module;
  if (const auto failure = vtn::open_module(words, module)) return refusal(*failure);
  Random random(words[kGeneratorWord]);
  std::string message;
  for (const std::string_view vendor : {"gfx", "a", "dxil"}) {
    std::vector<const capi::Target*> gpus;
    for (const capi::Target& gpu : capi::targets()) {
      if (gpu.name.starts_with(vendor)) gpus.push_back(&gpu);
    }
    const auto failure = compile_for(*pick(gpus, random), module, random);
    if (!failure) continue;
    const std::string cause = refusal(*failure);
    if (vendor != "dxil") message = cause;  // It takes far less than the GPUs.
    if (failure->kind == ErrorKind::invalid_input) break;
  }
  return message;
}

std::string compile_nir_text(std::string_view input) {
  return Session(input, Faults::are_refusals).compile_text("input.nir");
}

std::string compile_ir_text(std::string_view input) {
  return Session(input, Faults::are_refusals).compile_text("input.aco");
}

// Of a GPU, which says so in its title, or else of SPIR-V.
std::string compile_assembly(std::string_view input) {
  return Session(input, Faults::are_findings).compile_text("input.spvasm");
}

std::string compile_archive(std::string_view input) {
  return Session(input, Faults::are_findings).compile_archive();
}

}  // namespace scoria::fuzz
