// SPIR-V to nir.
#pragma once

#include <string>

#include "compiler/nir/gate.h"
#include "compiler/nir/shader.h"
#include "compiler/request.h"

namespace scoria::vtn {

struct Options {
  uint32_t max_shared_bytes = 0;
  uint32_t max_workgroup_invocations = 0;
  // The units, as shifts, in which the hardware counts offsets. Where not 0, an index whose stride
  // is a multiple of the unit goes through scale_index.
  uint8_t storage_unit_log2 = 0;
  uint8_t uniform_unit_log2 = 0;
  bool keep_locations = false;
};

// Specialises the entry point, inlines its calls and builds it in SSA form. Malformed or
// unsupported input is a CompileError that names the word offset, the opcode and the cause.
nir::Shader translate(const StageSource& source, const Options& options, nir::RewriteGate& gate,
                      Arena& arena);

// For the `spirv` dump. It never fails: what it cannot name, it prints as numbers.
std::string disassemble(const Module& module);

}  // namespace scoria::vtn
