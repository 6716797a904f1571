// From a selected program to machine code.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "amd/aco/assemble.h"
#include "compiler/backend/route.h"
#include "compiler/request.h"

namespace scoria::aco {

// As in amd::CompiledShader and its ShaderConfig. The code is for WGP mode, if there is one.
struct Binary {
  std::span<const uint32_t> code;
  uint32_t vgprs = 0;
  uint32_t sgprs = 0;
  uint32_t scratch_bytes_per_lane = 0;
  std::span<const Statistic> statistics;
  Code assembled;  // With places if the dumps want the assembly.
};

// Consumes the program. Writes the dumps `passes` and `ir`, if `dumps` is not null. A route of
// named passes gives no code.
Binary generate_code(Program& program, const DebugFlags& debug, DumpSink* dumps,
                     const backend::Route& route = {});

std::vector<PassInfo> list_passes();

}  // namespace scoria::aco
