// scoriac, the offline compiler. docs/scoriac.md is its manual.
#include <algorithm>
#include <cstdio>
#include <deque>

#include "compiler/compile.h"
#include "compiler/vtn/module.h"
#include "tools/scoriac/files.h"
#include "tools/scoriac/layout.h"
#include "tools/scoriac/options.h"
#include "util/dump.h"
#include "util/text.h"

namespace scoria::scoriac {
namespace {

// Keeps the first dump of one kind, and passes on those that SCORIA_DEBUG asks for.
class Capture final : public DumpSink {
 public:
  Capture(std::optional<DebugFlag> kind, std::string subject)
      : kind_(kind), debug_(debug_options(), std::move(subject)) {}

  bool wants(DebugFlag kind) const override { return kind == kind_ || debug_.wants(kind); }

  void write(DebugFlag kind, std::string_view step, std::string_view extension,
             std::string_view text) override {
    if (kind == kind_ && text_.empty()) text_ = text;
    if (debug_.wants(kind)) debug_.write(kind, step, extension, text);
  }

  const std::string& text() const { return text_; }

 private:
  std::optional<DebugFlag> kind_;
  DebugDump debug_;
  std::string text_;
};

void check(const std::optional<CompileFailure>& failure) {
  if (failure) throw CompileError(failure->kind, failure->message);
}

// A file that was read, or why it was not.
struct Input {
  std::string name;
  std::vector<uint32_t> words;
  vtn::Module module;
  Stage stage = Stage::compute;
  std::optional<CompileFailure> failure;
};

Input read_input(const Options& options, const std::string& path) {
  Input input = {path == "-" ? "<stdin>" : path};
  input.failure = run_compile([&] {
    input.words = read_words(path);
    check(vtn::open_module(input.words, input.module));
    if (options.emit.dump == DebugFlag::spirv) return;
    input.stage = vtn::find_stage(input.module, options.entry_point).value_or(Stage::compute);
  });
  return input;
}

// One input, or a vertex shader and the fragment shader that follows it.
using Pipeline = std::span<const Input>;

std::vector<Pipeline> group(std::span<const Input> inputs) {
  std::vector<Pipeline> pipelines;
  while (!inputs.empty()) {
    const bool is_pair =
        inputs.size() > 1 && inputs[0].stage == Stage::vertex && inputs[1].stage == Stage::fragment;
    pipelines.push_back(inputs.first(is_pair ? 2 : 1));
    inputs = inputs.subspan(pipelines.back().size());
  }
  return pipelines;
}

// A comment, in every text form. A line break in the name would end it.
std::string heading(std::string name) {
  std::replace(name.begin(), name.end(), '\n', ' ');
  return fmt::format("; {}\n", name);
}

std::string compile_pipeline(const Options& options, Pipeline inputs) {
  check(inputs[0].failure);
  const auto titled = [&](size_t index, const std::string& text) {
    return options.files.size() > 1 ? heading(inputs[index].name) + text : text;
  };
  if (options.emit.dump == DebugFlag::spirv) return titled(0, vtn::disassemble(inputs[0].module));
  if (inputs[0].stage == Stage::fragment) {
    fail(ErrorKind::invalid_input, "a fragment shader must follow its vertex shader");
  }

  std::deque<Capture> captures;
  std::vector<StageSource> sources;
  for (const Input& input : inputs) {
    captures.emplace_back(options.emit.dump,
                          fmt::format("{:016x}.{}", input.module.hash, stage_name(input.stage)));
    sources.push_back({input.stage, &input.module, options.entry_point, options.specializations,
                       &captures.back()});
  }
  const DebugFlags debug = debug_options().flags;
  Arena arena;
  const PipelineKey key = {
      .sets = derive_layout(sources, options.target.descriptor_bytes, debug, arena),
      .robust_buffer_access = options.robust_buffer_access,
      .subgroup_size = options.target.subgroup_size(debug),
      .graphics = plain_graphics_key()};
  std::string code;
  check(
      options.target.compile(options.target.name, {sources, key, debug, &captures.front()}, code));
  if (!options.emit.dump) return code;
  std::string text;
  for (size_t i = 0; i < inputs.size(); ++i) text += titled(i, captures[i].text());
  return text;
}

// Runs one step on a file, and reports its failure.
template <typename Step>
ExitCode attempt(std::string_view file, const Step& step) {
  const std::optional<CompileFailure> failure = run_compile(step);
  if (!failure) return ExitCode::success;
  fmt::print(stderr, "{}: {}\n", file, failure->message);
  const bool is_input =
      failure->kind == ErrorKind::invalid_input || failure->kind == ErrorKind::unsupported;
  return is_input ? ExitCode::bad_file : ExitCode::internal_error;
}

ExitCode run(const Options& options) {
  std::vector<Input> inputs;
  inputs.reserve(options.files.size());
  for (const std::string& path : options.files) inputs.push_back(read_input(options, path));
  const std::vector<Pipeline> pipelines = group(inputs);
  if (!options.emit.dump && pipelines.size() > 1) {
    fmt::print(stderr, "--emit: bin takes one input file, or a vertex and a fragment shader\n");
    return ExitCode::bad_usage;
  }

  ExitCode status = ExitCode::success;
  std::string output;
  for (const Pipeline pipeline : pipelines) {
    const std::string name =
        pipeline[0].name + (pipeline.size() > 1 ? ", " + pipeline[1].name : "");
    status =
        std::max(status, attempt(name, [&] { output += compile_pipeline(options, pipeline); }));
  }
  const bool to_file = options.output != "-";
  if (to_file && status != ExitCode::success) return status;
  const auto write = [&] { write_file(options.output, output); };
  return std::max(status, attempt(to_file ? options.output : "<stdout>", write));
}

}  // namespace
}  // namespace scoria::scoriac

int main(int argc, char** argv) {
  using namespace scoria::scoriac;
  try {
    const std::variant<Options, ExitCode> parsed = parse_options(argc, argv);
    const Options* options = std::get_if<Options>(&parsed);
    return static_cast<int>(options ? run(*options) : std::get<ExitCode>(parsed));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "scoriac: %s\n", error.what());
    return static_cast<int>(ExitCode::internal_error);
  }
}
