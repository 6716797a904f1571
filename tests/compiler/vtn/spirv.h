// Makes SPIR-V for the tests of vtn, and runs it.
#pragma once

#include <string>
#include <vector>

#include "compiler/vtn/translate.h"

namespace scoria::test {

using Words = std::vector<uint32_t>;

constexpr uint32_t kLanes = 32;  // The workgroup of frame.spvasm.

// Puts what follows each line ";; SECTION" into that section of frame.spvasm. An
// OpMemoryModel or OpEntryPoint among the imports replaces the frame's. For a fragment shader,
// %index is the lane's number.
std::string in_frame(const std::string& sections);

// As SPIR-V 1.3, unless the text holds "; version: 1.6". Ids that are numbers are kept.
Words assemble(const std::string& text);
// What spirv-val objects to, or nothing.
std::string objection_to(const Words& words);
// Runs spirv-opt with these flags.
Words optimized(const Words& words, const std::vector<std::string>& flags);

// For a fragment shader, `demotes` sets Options::terminates_by_demoting. Invalid nir is an internal
// CompileError.
nir::Shader translate(const Words& words, Arena& arena, nir::RewriteGate gate = nir::RewriteGate(),
                      std::span<const Specialization> specializations = {},
                      vtn::Features features = vtn::kAllFeatures, bool demotes = false);

// Runs one workgroup, as one subgroup, and returns what becomes of %data.
Words run(const Words& module, Words data, nir::RewriteGate gate = nir::RewriteGate());
Words run(const nir::Shader& shader, Words data);

}  // namespace scoria::test
