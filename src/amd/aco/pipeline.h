// From a selected program to machine code.
#pragma once

#include <cstdint>
#include <span>

#include "amd/aco/ir.h"
#include "compiler/request.h"

namespace scoria::aco {

// As in amd::CompiledShader and its ShaderConfig. The code is for WGP mode.
struct Binary {
  std::span<const uint32_t> code;
  uint32_t vgprs = 0;
  uint32_t sgprs = 0;
  uint32_t scratch_bytes_per_lane = 0;
  std::span<const Statistic> statistics;
};

// Consumes the program. Writes the dumps `passes`, `ir`, `asm` and `stats`, if `dumps` is not null.
Binary generate_code(Program& program, DebugFlags debug, DumpSink* dumps);

}  // namespace scoria::aco
