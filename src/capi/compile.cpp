// The C API's compilers and results.
#include <algorithm>
#include <deque>
#include <map>

#include "capi/handles.h"
#include "capi/pipeline_key.h"
#include "capture/capture.h"
#include "compiler/stage_dump.h"
#include "compiler/vtn/module.h"
#include "util/text.h"

struct ScoriaCompiler {
  struct Pass {
    std::string name;
    ScoriaOutput form;
    bool is_optional;
  };

  const scoria::capi::Target* target = nullptr;
  scoria::dxil::ShaderModel shader_model = scoria::dxil::kDefaultModel;
  std::vector<Pass> passes;
  std::vector<std::string_view> chosen_passes;
};

struct ScoriaResult {
  struct Shader {
    std::map<ScoriaOutput, std::string> outputs;
    std::vector<std::pair<std::string, uint64_t>> statistics;
  };

  std::vector<Shader> shaders;
};

namespace scoria::capi {
namespace {

constexpr uint32_t kUncompiledOutputs = SCORIA_OUTPUT_SPIRV | SCORIA_OUTPUT_CAPTURE;
constexpr uint32_t kAllOutputs = 2 * SCORIA_OUTPUT_CAPTURE - 1;

constexpr std::pair<DebugFlag, ScoriaOutput> kDumpedOutputs[] = {
    {DebugFlag::nir, SCORIA_OUTPUT_NIR},
    {DebugFlag::ir, SCORIA_OUTPUT_IR},
    {DebugFlag::assembly, SCORIA_OUTPUT_ASSEMBLY},
    {DebugFlag::stats, SCORIA_OUTPUT_STATISTICS},
};

// Keeps the first dump of each kind that the caller wants, and passes on those that SCORIA_DEBUG
// asks for.
class OutputSink final : public DumpSink {
 public:
  OutputSink(const CompileRequest& request, size_t index, const Target& target, uint32_t outputs,
             ScoriaResult::Shader& shader)
      : debug_(request, index, target.name), outputs_(outputs), shader_(shader) {}

  bool wants(DebugFlag kind) const override { return wanted_as(kind) || debug_.wants(kind); }

  void write(DebugFlag kind, std::string_view step, std::string_view extension,
             std::string_view text) override {
    if (const auto output = wanted_as(kind)) shader_.outputs.try_emplace(*output, text);
    if (debug_.wants(kind)) debug_.write(kind, step, extension, text);
  }

 private:
  std::optional<ScoriaOutput> wanted_as(DebugFlag kind) const {
    for (const auto& [flag, output] : kDumpedOutputs) {
      if (flag == kind && (outputs_ & output)) return output;
    }
    return std::nullopt;
  }

  StageDump debug_;
  uint32_t outputs_;
  ScoriaResult::Shader& shader_;
};

class Compile {
 public:
  Compile(const ScoriaCompiler& compiler, const ScoriaPipeline& pipeline, uint32_t outputs,
          ScoriaResult& result)
      : compiler_(compiler),
        pipeline_(pipeline),
        description_(pipeline.description),
        outputs_(outputs),
        result_(result) {}

  void run() {
    if (description_.shaders.empty()) throw ArgumentError{"the pipeline has no shader"};
    if (outputs_ & ~kAllOutputs) {
      throw ArgumentError{fmt::format("unknown outputs {:#x}", outputs_ & ~kAllOutputs)};
    }
    result_.shaders.resize(description_.shaders.size());
    open_sources();
    if (outputs_ & SCORIA_OUTPUT_SPIRV) disassemble();
    if (outputs_ == SCORIA_OUTPUT_SPIRV) return;

    if (!compiler_.target->is_gpu() && outputs_ != SCORIA_OUTPUT_CAPTURE) {
      dxil::check_stage(sources_[0].stage);
    }
    if (sources_[0].stage == Stage::fragment && pipeline_.origins[0].form == TextForm::none) {
      fail(ErrorKind::invalid_input, "a fragment shader must follow its vertex shader");
    }
    if (!pipeline_.has_layout) derive_layout();
    if (outputs_ & SCORIA_OUTPUT_CAPTURE) print_capture();
    if (outputs_ == 0 || (outputs_ & ~kUncompiledOutputs)) compile();
  }

 private:
  void open_sources() {
    for (size_t i = 0; i < description_.shaders.size(); ++i) {
      const capture::Shader& shader = pipeline_.description.shaders[i];
      const ScoriaPipeline::Origin& origin = pipeline_.origins[i];
      StageSource source = {.stage = shader.stage,
                            .entry_point = shader.entry_point,
                            .specializations = shader.specializations};
      if (origin.form == TextForm::none) {
        check(vtn::open_module(shader.words, modules_.emplace_back()));
        source.module = &modules_.back();
      } else {
        source.text = {origin.form, origin.file, origin.text};
      }
      sources_.push_back(source);
    }
  }

  void disassemble() {
    for (size_t i = 0; i < sources_.size(); ++i) {
      if (!sources_[i].module) continue;
      result_.shaders[i].outputs[SCORIA_OUTPUT_SPIRV] = vtn::disassemble(*sources_[i].module);
    }
  }

  void derive_layout() {
    if (!compiler_.chosen_passes.empty()) return;
    std::vector<StageSource> keyless;
    for (size_t i = 0; i < sources_.size(); ++i) {
      if (pipeline_.origins[i].needs_key) keyless.push_back(sources_[i]);
    }
    description_.bindings = derive_bindings(keyless, debug_);
  }

  void print_capture() {
    if (modules_.size() != sources_.size()) return;
    result_.shaders[0].outputs[SCORIA_OUTPUT_CAPTURE] = capture::print_capture(description_);
  }

  void replace(const CompileRequest& request, size_t index, std::deque<Replacement>& kept) {
    const std::string& directory = debug_options().replace_directory;
    if (directory.empty() || !sources_[index].module) return;
    sources_[index].text =
        kept.emplace_back(directory, request, index, compiler_.target->name).text();
  }

  void compile() {
    const Target& target = *compiler_.target;
    Arena arena;
    const auto [key, rasterizes] = make_key(description_, target, debug_, arena);
    if (!rasterizes) sources_.resize(1);
    CompileRequest request = {
        .stages = sources_, .key = key, .debug = debug_, .passes = compiler_.chosen_passes};
    std::deque<OutputSink> sinks;
    for (size_t i = 0; i < sources_.size(); ++i) {
      sources_[i].dumps = &sinks.emplace_back(request, i, target, outputs_, result_.shaders[i]);
    }
    request.dumps = &sinks.front();
    std::deque<Replacement> replacements;
    for (size_t i = 0; i < sources_.size(); ++i) replace(request, i, replacements);

    Binary binary;
    const Settings settings = {target.name, {compiler_.shader_model, description_.subgroup_size}};
    check(target.compile(settings, request, arena, binary));
    if ((outputs_ & SCORIA_OUTPUT_CODE) && request.passes.empty()) {
      result_.shaders[0].outputs[SCORIA_OUTPUT_CODE] = std::move(binary.code);
    }
    for (size_t i = 0; (outputs_ & SCORIA_OUTPUT_STATISTICS) && i < sources_.size(); ++i) {
      for (const Statistic& row : binary.statistics[static_cast<size_t>(sources_[i].stage)]) {
        result_.shaders[i].statistics.emplace_back(row.name, row.value);
      }
    }
  }

  const ScoriaCompiler& compiler_;
  const ScoriaPipeline& pipeline_;
  capture::Pipeline description_;  // With the layout, if that is derived.
  uint32_t outputs_;
  ScoriaResult& result_;
  DebugFlags debug_ = debug_options().flags;
  std::deque<vtn::Module> modules_;
  std::vector<StageSource> sources_;
};

template <typename Table>
const auto& find_by_name(const Table& table, std::string_view name) {
  std::string valid;
  for (const auto& row : table) {
    if (equals_ignoring_case(row.name, trim(name))) return row;
    append(valid, "{}{}", valid.empty() ? "" : ", ", row.name);
  }
  throw ArgumentError{fmt::format("unknown name '{}'; the valid ones are {}", name, valid)};
}

}  // namespace
}  // namespace scoria::capi

using namespace scoria;
using namespace scoria::capi;

const char* scoria_version() { return SCORIA_VERSION; }

const char* scoria_target_name(size_t index) {
  std::span<const Target> all;
  scoria_error_destroy(guard({}, [&] { all = targets(); }));
  return index < all.size() && all[index].is_gpu() ? all[index].name.c_str() : nullptr;
}

ScoriaError* scoria_compiler_create(const char* target, ScoriaCompiler** compiler) {
  return create(compiler, {}, [&](ScoriaCompiler& created) {
    created.target = &find_by_name(targets(), target);
    for (const PassInfo& pass : created.target->list_passes()) {
      const ScoriaOutput form = pass.form == TextForm::nir ? SCORIA_OUTPUT_NIR : SCORIA_OUTPUT_IR;
      created.passes.push_back({std::string(pass.name), form, pass.optional});
    }
  });
}

void scoria_compiler_destroy(ScoriaCompiler* compiler) { delete compiler; }

ScoriaError* scoria_compiler_set_shader_model(ScoriaCompiler* compiler, uint32_t major,
                                              uint32_t minor) {
  return guard({}, [&] {
    if (compiler->target->is_gpu()) {
      throw ArgumentError{
          fmt::format("{} has no shader models; only dxil has", compiler->target->name)};
    }
    if (major != dxil::kMajorModel || minor > minor_of(dxil::kNewestModel)) {
      throw ArgumentError{fmt::format("unknown shader model {}.{}; the valid ones are 6.0 to 6.{}",
                                      major, minor, minor_of(dxil::kNewestModel))};
    }
    compiler->shader_model = static_cast<dxil::ShaderModel>(minor);
  });
}

const char* scoria_compiler_pass(const ScoriaCompiler* compiler, size_t index, ScoriaOutput* form,
                                 bool* is_optional) {
  if (index >= compiler->passes.size()) return nullptr;
  const ScoriaCompiler::Pass& pass = compiler->passes[index];
  if (form) *form = pass.form;
  if (is_optional) *is_optional = pass.is_optional;
  return pass.name.c_str();
}

ScoriaError* scoria_compiler_add_pass(ScoriaCompiler* compiler, const char* name) {
  return guard(
      {}, [&] { compiler->chosen_passes.emplace_back(find_by_name(compiler->passes, name).name); });
}

ScoriaError* scoria_compile(const ScoriaCompiler* compiler, const ScoriaPipeline* pipeline,
                            uint32_t outputs, ScoriaResult** result) {
  const auto fill = [&](ScoriaResult& created) {
    Compile(*compiler, *pipeline, outputs, created).run();
  };
  return create(result, pipeline->name, fill, pipeline->origins);
}

void scoria_result_destroy(ScoriaResult* result) { delete result; }

const char* scoria_result_output(const ScoriaResult* result, size_t shader, ScoriaOutput output,
                                 size_t* size) {
  if (size) *size = 0;
  if (shader >= result->shaders.size()) return nullptr;
  const auto& outputs = result->shaders[shader].outputs;
  const auto found = outputs.find(output);
  if (found == outputs.end()) return nullptr;
  if (size) *size = found->second.size();
  return found->second.c_str();
}

const char* scoria_result_statistic(const ScoriaResult* result, size_t shader, size_t index,
                                    uint64_t* value) {
  if (shader >= result->shaders.size()) return nullptr;
  const auto& statistics = result->shaders[shader].statistics;
  if (index >= statistics.size()) return nullptr;
  *value = statistics[index].second;
  return statistics[index].first.c_str();
}
