#include "fuzz/target.h"

#include <cstdio>
#include <cstdlib>

#include "fuzz/mutators/mutators.h"

namespace scoria::fuzz {
namespace {

void mutate_module_bytes(std::string& input, std::string_view /*other*/, Random& random) {
  Words words = words_of(input);
  mutate_module(words, random);
  input = bytes_of(words);
}

constexpr Target kTargets[] = {
    {"spirv", compile_module, mutate_module_bytes},
    {"nir", compile_nir_text, mutate_text},
    {"ir", compile_ir_text, mutate_text},
    {"assembly", compile_assembly, mutate_text},
    {"archives", compile_archive, mutate_archive},
    {"cache", read_cache, mutate_cache},
    {"commands", run_commands, mutate_commands, false},
    {"shaders", run_shaders, mutate_shaders, false},
};

}  // namespace

const Target& find_target(std::string_view name) {
  std::string valid;
  for (const Target& target : kTargets) {
    if (target.name == name) return target;
    (valid += ' ') += target.name;
  }
  std::fprintf(stderr, "The targets are:%s\n", valid.c_str());
  std::_Exit(2);
}

void report_finding(std::string_view cause) {
  std::fprintf(stderr, "finding: %s\n", std::string(cause).c_str());
  std::abort();
}

}  // namespace scoria::fuzz
