#include "options.h"

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <array>
#include <bit>
#include <cctype>
#include <charconv>
#include <thread>

namespace scoria::scoriac {
namespace {

constexpr unsigned kMaxJobs = 1024;

constexpr std::array<OutputKind, 10> kOutputKinds = {{
    {"spirv", SCORIA_OUTPUT_SPIRV},
    {"nir", SCORIA_OUTPUT_NIR},
    {"ir", SCORIA_OUTPUT_IR},
    {"asm", SCORIA_OUTPUT_ASSEMBLY},
    {"bin", SCORIA_OUTPUT_CODE},
    {"capture", SCORIA_OUTPUT_CAPTURE},
    {"stats", SCORIA_OUTPUT_STATISTICS},
    {"table", SCORIA_OUTPUT_STATISTICS, StatisticsFormat::table},
    {"csv", SCORIA_OUTPUT_STATISTICS, StatisticsFormat::csv},
    {"json", SCORIA_OUTPUT_STATISTICS, StatisticsFormat::json},
}};
constexpr OutputKind kResultOfPasses = {"nir or ir", SCORIA_OUTPUT_NIR | SCORIA_OUTPUT_IR};

constexpr const char* kFooter =
    "SCORIA_DEBUG and SCORIA_DUMP_DIR work as in the driver; SCORIA_DEBUG=help lists the flags.\n"
    "Exit codes: 0 success, 1 a file was not read, compiled or written, 2 bad command line,\n"
    "3 a fault in Scoria or no memory.";

void add_name(std::string& names, std::string_view name) {
  names += fmt::format("{}{}", names.empty() ? "" : ", ", name);
}

std::string target_names() {
  std::string names;
  for (size_t i = 0; const char* name = scoria_target_name(i); ++i) add_name(names, name);
  add_name(names, SCORIA_TARGET_DXIL);
  return names;
}

std::string kind_names() {
  std::string names;
  for (const OutputKind& kind : kOutputKinds) add_name(names, kind.name);
  return names;
}

OutputKind find_kind(std::string_view name) {
  for (const OutputKind& kind : kOutputKinds) {
    if (same_name(kind.name, trimmed(name))) return kind;
  }
  throw CLI::ValidationError(
      "--emit", fmt::format("unknown name '{}'; the valid ones are {}", name, kind_names()));
}

void check_option(const std::string& option, ScoriaError* error) {
  if (!error || scoria_error_kind(error) != SCORIA_ERROR_INVALID_ARGUMENT) return check(error);
  throw CLI::ValidationError(option, scoria_error_message(Handle<ScoriaError>(error).get()));
}

template <typename Number, typename... Base>
std::optional<uint32_t> parse_word(std::string_view text, Base... base) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return std::bit_cast<uint32_t>(number);
}

std::optional<uint32_t> parse_unsigned_word(std::string_view text) {
  return same_name(text.substr(0, 2), "0x") ? parse_word<uint32_t>(text.substr(2), 16)
                                            : parse_word<uint32_t>(text);
}

std::optional<uint32_t> parse_value(std::string_view text) {
  if (same_name(text, "true")) return 1;
  if (same_name(text, "false")) return 0;
  if (const std::optional<uint32_t> bits = parse_unsigned_word(text)) return bits;
  const bool is_float = text.find_first_of(".eE") != std::string_view::npos;
  return is_float ? parse_word<float>(text) : parse_word<int32_t>(text);
}

Constant parse_constant(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals != std::string_view::npos) {
    const std::optional<uint32_t> id = parse_unsigned_word(trimmed(text.substr(0, equals)));
    const std::optional<uint32_t> bits = parse_value(trimmed(text.substr(equals + 1)));
    if (id && bits) return {*id, *bits};
  }
  throw CLI::ValidationError(
      "--spec",
      fmt::format("'{}' is not ID=VALUE with a 32-bit integer, a float, true or false", text));
}

// "6.2", or as in a profile of HLSL: "6_2" or "cs_6_2".
void set_shader_model(ScoriaCompiler* compiler, std::string_view typed) {
  std::string_view text = trimmed(typed);
  if (same_name(text.substr(0, 3), "cs_")) text.remove_prefix(3);
  const size_t point = text.find_first_of("._");
  const std::optional<uint32_t> major = parse_word<uint32_t>(text.substr(0, point));
  const std::optional<uint32_t> minor = parse_word<uint32_t>(text.substr(point + 1));
  if (point == std::string_view::npos || !major || !minor) {
    throw CLI::ValidationError("--shader-model",
                               fmt::format("'{}' is not a version such as 6.2", typed));
  }
  check_option("--shader-model", scoria_compiler_set_shader_model(compiler, *major, *minor));
}

// The options that are names or lists, as they were typed.
struct Typed {
  std::string target;
  std::string shader_model;
  std::string emit = "asm";
  std::vector<std::string> constants;
  std::vector<std::string> passes;
};

void declare_options(CLI::App& app, Options& options, Typed& typed) {
  app.set_version_flag("--version", fmt::format("scoriac {}", scoria_version()));
  app.footer(kFooter);
  CLI::Option* target =
      app.add_option("--target", typed.target, "What to compile for: " + target_names())
          ->type_name("NAME");
  app.add_option("--shader-model", typed.shader_model, "For dxil: 6.0 to 6.6; the default is 6.2")
      ->type_name("6.N");
  CLI::Option* emit = app.add_option("--emit", typed.emit, "What to write: " + kind_names())
                          ->type_name("KIND")
                          ->capture_default_str();
  app.add_option("-o,--output", options.output, "Write here instead of to standard output")
      ->type_name("FILE");
  app.add_option("--entry", options.entry_point, "The entry point")
      ->type_name("NAME")
      ->capture_default_str();
  app.add_option("--spec", typed.constants, "Set a specialization constant; may be repeated")
      ->type_name("ID=VALUE")
      ->allow_extra_args(false);
  app.add_flag("--no-robustness", options.without_robustness,
               "Compile as if robustBufferAccess were off");
  app.add_option("--pipeline", options.pipeline, "Take only this pipeline from an archive")
      ->type_name("HASH");
  app.add_option("--passes", typed.passes, "Run only these on nir or IR text, and print the result")
      ->type_name("NAME,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->excludes(emit);
  app.add_flag("--list-passes", options.lists_passes, "List the target's passes");
  app.add_option("-j,--jobs", options.jobs, "Pipelines to compile at once; one for each core")
      ->type_name("N")
      ->check(CLI::Range(1U, kMaxJobs).description(""));
  app.add_flag("--progress,!--no-progress", options.shows_progress,
               "Count pipelines on standard error; the default if that is a terminal");
  CLI::Option* files =
      app.add_option("FILE", options.files,
                     "SPIR-V, captures, Fossilize archives, IR text, or folders of them; - is "
                     "standard input. A fragment shader follows its vertex shader")
          ->type_name("");
  app.add_option("--compare", options.compared, "Compare two files of statistics")
      ->type_name("BEFORE AFTER")
      ->expected(2)
      ->excludes(target, emit, files);
}

void resolve(const CLI::App& app, const Typed& typed, Options& options) {
  if (!options.compared.empty()) return;
  if (app.count("--target") == 0) throw CLI::RequiredError("--target");
  if (options.files.empty() && !options.lists_passes) throw CLI::RequiredError("FILE");
  ScoriaCompiler* compiler = nullptr;
  check_option("--target", scoria_compiler_create(typed.target.c_str(), &compiler));
  options.compiler.reset(compiler);
  if (app.count("--shader-model") != 0) set_shader_model(compiler, typed.shader_model);
  for (const unsigned char letter : trimmed(typed.target)) options.target += std::tolower(letter);
  for (const std::string& pass : typed.passes) {
    check_option("--passes", scoria_compiler_add_pass(compiler, pass.c_str()));
  }
  options.emit = typed.passes.empty() ? find_kind(typed.emit) : kResultOfPasses;
  for (const std::string& text : typed.constants) options.constants.push_back(parse_constant(text));
}

}  // namespace

std::variant<Options, ExitCode> parse_options(int argc, const char* const* argv) {
  CLI::App app("Compiles shaders as Scoria's driver would.", "scoriac");
  Options options = {.jobs = std::max(std::thread::hardware_concurrency(), 1U),
                     .shows_progress = isatty(STDERR_FILENO) != 0};
  Typed typed;
  declare_options(app, options, typed);
  try {
    app.parse(argc, argv);
    resolve(app, typed, options);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::success : ExitCode::bad_usage;
  }
  return options;
}

}  // namespace scoria::scoriac
