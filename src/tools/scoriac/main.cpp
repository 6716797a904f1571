// scoriac, the offline compiler. docs/scoriac.md is its manual.
#include <algorithm>
#include <cstdio>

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

std::string compile_file(const Options& options, const std::string& path) {
  const std::vector<uint32_t> words = read_words(path);
  vtn::Module module;
  check(vtn::open_module(words, module));
  if (options.emit.dump == DebugFlag::spirv) return vtn::disassemble(module);

  const StageSource source = {.module = &module,
                              .entry_point = options.entry_point,
                              .specializations = options.specializations};
  const DebugFlags debug = debug_options().flags;
  Arena arena;
  const PipelineKey key = {
      .sets = derive_layout(source, options.target.descriptor_bytes, debug, arena),
      .robust_buffer_access = options.robust_buffer_access,
      .subgroup_size = options.target.subgroup_size(debug)};
  Capture capture(options.emit.dump,
                  fmt::format("{:016x}.{}", module.hash, stage_name(source.stage)));
  std::string code;
  check(options.target.compile(options.target.name, {{&source, 1}, key, debug, &capture}, code));
  return options.emit.dump ? capture.text() : code;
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

// A comment, in every text form. A line break in the name would end it.
std::string heading(std::string name) {
  std::replace(name.begin(), name.end(), '\n', ' ');
  return fmt::format("; {}\n", name);
}

ExitCode run(const Options& options) {
  ExitCode status = ExitCode::success;
  std::string output;
  for (const std::string& path : options.files) {
    const std::string name = path == "-" ? "<stdin>" : path;
    const auto compile = [&] {
      const std::string result = compile_file(options, path);
      output += options.files.size() > 1 ? heading(name) + result : result;
    };
    status = std::max(status, attempt(name, compile));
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
