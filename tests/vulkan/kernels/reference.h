// A kernel is a function of three words, written in what GLSL and C++ have in common, that emits
// results. Compiled as C++ it is the reference for itself compiled as GLSL.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace scoria::test {

struct Expectation {
  uint32_t bits;
  bool is_float;
  float error;  // How far a float may be off.
  int line;     // Of the kernel's file, or of one that it includes.
  bool is_undefined;
};

enum class OperandKind : uint8_t {
  integers,  // Edge values.
  floats,    // Edge values that are finite and normal.
  random,
};

struct Kernel {
  const char* name;
  void (*function)(uint32_t a, uint32_t b, uint32_t c);
  OperandKind operands;
};

std::span<const Kernel> all_kernels();

// What each active lane of one subgroup emits. There are three operands for each.
std::vector<std::vector<Expectation>> run_on_cpu(const Kernel& kernel,
                                                 std::span<const uint32_t> operands,
                                                 uint32_t subgroup_size);

}  // namespace scoria::test
