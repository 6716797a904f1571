// scoriac's command line.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "statistics.h"

namespace scoria::scoriac {

struct OutputKind {
  std::string_view name;
  uint32_t outputs;  // Bits of ScoriaOutput. A shader gives one of them.
  std::optional<StatisticsFormat> format;
};

struct Constant {
  uint32_t id;
  uint32_t bits;
};

struct Options {
  Handle<ScoriaCompiler> compiler;
  std::string target;
  OutputKind emit;
  std::string output = "-";
  std::string entry_point = "main";
  std::vector<Constant> constants;
  bool without_robustness = false;
  std::string pipeline;  // If not empty, the only one to take from archives.
  unsigned jobs = 1;
  bool shows_progress = false;
  std::vector<std::string> files;

  // In place of compiling.
  bool lists_passes = false;
  std::vector<std::string> compared;
};

// Gives an exit code if there is nothing more to do, having printed the help or the error.
std::variant<Options, ExitCode> parse_options(int argc, const char* const* argv);

}  // namespace scoria::scoriac
