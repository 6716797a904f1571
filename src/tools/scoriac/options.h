// scoriac's command line.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "compiler/request.h"
#include "tools/scoriac/targets.h"

namespace scoria::scoriac {

// Where several things go wrong, the highest is returned.
enum class ExitCode : uint8_t { success, bad_file, bad_usage, internal_error };

struct OutputKind {
  std::string_view name;
  std::optional<DebugFlag> dump;  // The dump that has the text. Nothing for machine code.
};

struct Options {
  Target target = {};
  OutputKind emit;
  std::string output = "-";
  std::string entry_point = "main";
  std::vector<Specialization> specializations;
  bool robust_buffer_access = true;
  std::vector<std::string> files;
};

// Gives an exit code if there is nothing more to do, having printed the help or the error.
std::variant<Options, ExitCode> parse_options(int argc, const char* const* argv);

}  // namespace scoria::scoriac
