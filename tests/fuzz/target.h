// What libFuzzer and the seeded driver both run. docs/robustness.md lists the targets.
#pragma once

#include <string>
#include <string_view>

#include "util/random.h"

namespace scoria::fuzz {

struct Target {
  std::string_view name;
  // Returns the message with which the input was refused, or nothing.
  std::string (*run)(std::string_view input);
  // `other` is a second input, from which it may take parts.
  void (*mutate)(std::string& input, std::string_view other, Random& random);
  bool has_small_stack = true;  // It is promised to work on 256 KiB.
};

// Ends the process if there is none of that name.
const Target& find_target(std::string_view name);

// For a broken promise that is no crash by itself.
[[noreturn]] void report_finding(std::string_view cause);

// compiler_targets.cpp
std::string compile_module(std::string_view input);
std::string compile_nir_text(std::string_view input);
std::string compile_ir_text(std::string_view input);
std::string compile_assembly(std::string_view input);
std::string compile_archive(std::string_view input);

// cache_target.cpp
std::string read_cache(std::string_view input);
void mutate_cache(std::string& input, std::string_view other, Random& random);

// simulator_targets.cpp
std::string run_commands(std::string_view input);
std::string run_shaders(std::string_view input);
void mutate_commands(std::string& input, std::string_view other, Random& random);
void mutate_shaders(std::string& input, std::string_view other, Random& random);

}  // namespace scoria::fuzz
