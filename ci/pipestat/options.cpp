#include "options.h"

#include <charconv>
#include <stdexcept>
#include <string>

namespace scoria::pipestat {
namespace {

unsigned parse_number(const std::string& option, std::string_view text, unsigned minimum) {
  unsigned value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value < minimum) {
    throw std::runtime_error(option + " needs a whole number from " + std::to_string(minimum));
  }
  return value;
}

}  // namespace

const char kUsage[] = R"(usage: pipestat [OPTION]... PATH... > result.csv
Compiles each NAME.comp.spv, and each NAME.frag.spv with its NAME.vert.spv, found in the PATHs.
  --runs N         timed compilations of each pipeline (5); repeats stop after 0.1 CPU seconds
  --device N       index of the physical device (0)
  --timeout N      seconds allowed for all runs of one pipeline (120)
  --listings DIR   write each stage's assembly to DIR/NAME.STAGE.txt
  --cache DIR      let Scoria keep its disk cache in DIR, so that first_us times a hit or a miss
  --no-statistics  only time, and spare the compilation that gives statistics and assembly
  --memory         measure each pipeline's peak memory in place of its time
  --threads N      only print how many pipelines N threads compile in a second of real time
  --no-robustness  leave robustBufferAccess and robustImageAccess off
)";

Options parse_options(std::span<char* const> arguments) {
  Options options;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string argument = arguments[i];
    const auto number = [&](unsigned minimum) {
      return parse_number(argument, ++i < arguments.size() ? arguments[i] : "", minimum);
    };
    if (argument == "--runs") {
      options.runs = number(1);
    } else if (argument == "--device") {
      options.device = number(0);
    } else if (argument == "--timeout") {
      options.timeout_s = number(1);
    } else if (argument == "--listings") {
      if (++i == arguments.size()) throw std::runtime_error("--listings needs a folder");
      options.listings = arguments[i];
    } else if (argument == "--cache") {
      if (++i == arguments.size()) throw std::runtime_error("--cache needs a folder");
      options.disk_cache = arguments[i];
    } else if (argument == "--threads") {
      options.threads = number(1);
    } else if (argument == "--no-statistics") {
      options.statistics = false;
    } else if (argument == "--memory") {
      options.memory = true;
    } else if (argument == "--no-robustness") {
      options.robust = false;
    } else if (argument == "--help" || argument == "-h") {
      options.help = true;
    } else if (argument.starts_with('-')) {
      throw std::runtime_error("unknown option " + argument + " (see --help)");
    } else {
      options.inputs.emplace_back(argument);
    }
  }
  return options;
}

}  // namespace scoria::pipestat
