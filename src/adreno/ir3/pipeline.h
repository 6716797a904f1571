// From a selected program to machine code.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "adreno/ir3/assemble.h"
#include "compiler/backend/route.h"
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
  bool early_preamble = false;
  std::span<const uint8_t> output_registers;  // The first of each operand of `end`.
  std::span<const Statistic> statistics;
  Code assembled;  // With places if the dumps want the assembly.
};

// Consumes the program. Writes the dumps `passes` and `ir`, if `dumps` is not null. A route of
// named passes gives no code.
Binary generate_code(Program& program, const DebugFlags& debug, DumpSink* dumps,
                     const backend::Route& route = {});

std::vector<PassInfo> list_passes();

}  // namespace scoria::ir3
