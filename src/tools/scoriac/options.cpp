#include "tools/scoriac/options.h"

#include <CLI/CLI.hpp>
#include <bit>
#include <charconv>

#include "util/text.h"

namespace scoria::scoriac {
namespace {

constexpr std::array<OutputKind, 6> kOutputKinds = {{
    {"spirv", DebugFlag::spirv},
    {"nir", DebugFlag::nir},
    {"ir", DebugFlag::ir},
    {"asm", DebugFlag::assembly},
    {"bin", std::nullopt},
    {"stats", DebugFlag::stats},
}};

constexpr const char* kFooter =
    "SCORIA_DEBUG and SCORIA_DUMP_DIR work as in the driver; SCORIA_DEBUG=help lists the flags.\n"
    "Exit codes: 0 success, 1 a file was not read, compiled or written, 2 bad command line,\n"
    "3 a fault in Scoria or no memory.";

template <typename Table>
std::string names_of(const Table& table) {
  std::string names;
  for (const auto& row : table) append(names, "{}{}", names.empty() ? "" : ", ", row.name);
  return names;
}

template <typename Table>
auto find_by_name(const Table& table, const std::string& option, std::string_view name) {
  for (const auto& row : table) {
    if (equals_ignoring_case(row.name, trim(name))) return row;
  }
  throw CLI::ValidationError(
      option, fmt::format("unknown name '{}'; the valid ones are {}", name, names_of(table)));
}

template <typename Number>
std::optional<uint64_t> parse_word(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return std::bit_cast<uint32_t>(number);
}

std::optional<uint64_t> parse_value(std::string_view text) {
  if (equals_ignoring_case(text, "true")) return 1;
  if (equals_ignoring_case(text, "false")) return 0;
  if (const std::optional<uint64_t> bits = parse_unsigned(text)) {
    return *bits <= UINT32_MAX ? bits : std::nullopt;
  }
  const bool is_float = text.find_first_of(".eE") != std::string_view::npos;
  return is_float ? parse_word<float>(text) : parse_word<int32_t>(text);
}

Specialization parse_specialization(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals != std::string_view::npos) {
    const std::optional<uint64_t> id = parse_unsigned(trim(text.substr(0, equals)));
    const std::optional<uint64_t> bits = parse_value(trim(text.substr(equals + 1)));
    if (id && *id <= UINT32_MAX && bits) return {static_cast<uint32_t>(*id), *bits};
  }
  throw CLI::ValidationError(
      "--spec",
      fmt::format("'{}' is not ID=VALUE with a 32-bit integer, a float, true or false", text));
}

// The options that are names or lists, as they were typed.
struct Typed {
  std::string target;
  std::string emit = "asm";
  std::vector<std::string> specializations;
};

void declare_options(CLI::App& app, Options& options, Typed& typed) {
  app.set_version_flag("--version", "scoriac " SCORIA_VERSION);
  app.footer(kFooter);
  app.add_option("--target", typed.target, "The GPU: " + names_of(targets()))
      ->type_name("NAME")
      ->required();
  app.add_option("--emit", typed.emit, "What to write: " + names_of(kOutputKinds))
      ->type_name("KIND")
      ->capture_default_str();
  app.add_option("-o,--output", options.output, "Write here instead of to standard output")
      ->type_name("FILE");
  app.add_option("--entry", options.entry_point, "The entry point")
      ->type_name("NAME")
      ->capture_default_str();
  app.add_option("--spec", typed.specializations, "Set a specialization constant; may be repeated")
      ->type_name("ID=VALUE")
      ->allow_extra_args(false);
  app.add_flag("!--no-robustness", options.robust_buffer_access,
               "Compile as if robustBufferAccess were off");
  app.add_option("FILE", options.files,
                 "SPIR-V modules; - is standard input. A fragment shader follows its vertex shader")
      ->type_name("")
      ->required();
}

void resolve(const Typed& typed, Options& options) {
  options.target = find_by_name(targets(), "--target", typed.target);
  options.emit = find_by_name(kOutputKinds, "--emit", typed.emit);
  for (const std::string& text : typed.specializations) {
    const Specialization next = parse_specialization(text);
    std::erase_if(options.specializations,
                  [&](const Specialization& earlier) { return earlier.id == next.id; });
    options.specializations.push_back(next);
  }
}

}  // namespace

std::variant<Options, ExitCode> parse_options(int argc, const char* const* argv) {
  CLI::App app("Compiles SPIR-V as Scoria's driver would.", "scoriac");
  Options options;
  Typed typed;
  declare_options(app, options, typed);
  try {
    app.parse(argc, argv);
    resolve(typed, options);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::success : ExitCode::bad_usage;
  }
  return options;
}

}  // namespace scoria::scoriac
