// From a selected program to machine code.
#pragma once

#include <cstdint>
#include <span>

#include "adreno/ir3/ir.h"
#include "compiler/request.h"

namespace scoria::ir3 {

// The code is for the merged register file.
struct Binary {
  std::span<const uint32_t> code;     // Instructions, padding, then the constant data.
  uint32_t instruction_groups = 0;    // Of 128 bytes, with the padding: SP_CS_INSTRLEN.
  uint32_t constant_data_offset = 0;  // In bytes, a multiple of 128.
  uint32_t register_vec4s = 0;        // The full footprint, which covers the half registers.
  uint32_t wave_size = 0;
  uint32_t branch_stack = 0;  // In entries. The register holds half of it, rounded up.
  uint32_t private_bytes_per_fiber = 0;
  bool reads_varyings = false;
  std::span<const uint8_t> output_registers;  // The first of each operand of `end`.
  std::span<const Statistic> statistics;
};

// Consumes the program. Writes the dumps `passes`, `ir`, `asm` and `stats`, if `dumps` is not null.
Binary generate_code(Program& program, DebugFlags debug, DumpSink* dumps);

}  // namespace scoria::ir3
