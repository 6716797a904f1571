#include "generated/options.h"

#include <getopt.h>

#include <stdexcept>

#include "util/text.h"

namespace scoria::test {
namespace {

constexpr const char* kUsage =
    R"(usage: compare_generated [OPTION...] DEVICES FIRST_SEED COUNT [SHADER]
Runs generated shaders on the loader's devices, of which there must be DEVICES. One that fails is
saved as SEED.comp, or as SEED.vert and SEED.frag. SHADER, such as that .comp or .frag file cut
down, is run in their place.
  --features LIST  What shaders may have, such as int8,bytes or all,-graphics; see grammar.txt. The
                   default gives compute shaders with buffers, and results that no driver may vary.
  --gpus-each N    Each shader runs on N of Scoria's GPUs in turn, and not on all.
  --peer-period N  Other drivers run one shader in N, and those that fail on Scoria.
  --reduce         Cuts each shader that fails down, to SEED.small.comp and so on.
  --remains        Counts the shaders that keep a loop, a divergent branch or a spill.
  --write FOLDER   Saves each compute shader as SEED.comp.spv, its files for ci/run_shader in
                   inputs/SEED.comp, and the interpreter's results in expected/SEED.comp.
                   That leaves out graphics, images, addresses and indexing. DEVICES may be 0.)";

constexpr option kOptions[] = {{"features", required_argument, nullptr, 'f'},
                               {"gpus-each", required_argument, nullptr, 'g'},
                               {"peer-period", required_argument, nullptr, 'p'},
                               {"reduce", no_argument, nullptr, 'r'},
                               {"remains", no_argument, nullptr, 'c'},
                               {"write", required_argument, nullptr, 'w'},
                               {}};

uint64_t number(const char* text, uint64_t least = 0) {
  const std::optional<uint64_t> value = parse_unsigned(trim(text));
  if (value && *value >= least) return *value;
  throw std::runtime_error(fmt::format("'{}' is not a number from {} up\n{}", text, least, kUsage));
}

}  // namespace

Options parse_options(int argc, char** argv) {
  Options options;
  for (int letter = 0; (letter = getopt_long(argc, argv, "", kOptions, nullptr)) != -1;) {
    // clang-format off
    switch (letter) {
      case 'f': options.features = optarg; break;
      case 'g': options.gpus_each = number(optarg, 1); break;
      case 'p': options.peer_period = number(optarg, 1); break;
      case 'r': options.reduces = true; break;
      case 'c': options.counts_remains = true; break;
      case 'w': options.folder = optarg; break;
      default: throw std::runtime_error(kUsage);
    }
    // clang-format on
  }
  const int given = argc - optind;
  if (given != 3 && given != 4) throw std::runtime_error(kUsage);
  char** const arguments = argv + optind;
  options.devices = number(arguments[0]);
  options.first_seed = number(arguments[1]);
  options.count = number(arguments[2]);
  if (given == 4) options.shader = arguments[3];
  if (!options.folder.empty()) options.features += ",-graphics,-images,-addresses,-indexing";
  return options;
}

}  // namespace scoria::test
