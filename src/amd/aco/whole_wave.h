#pragma once

#include "amd/aco/ir.h"

namespace scoria::aco {

inline bool writes_inactive_lanes(const Instr& instr) {
  return runs_in_whole_wave(instr) || opcode_of(instr) == kInterpolate ||
         opcode_of(instr) == kExportSources;
}

// Appends the instructions of such a one, whose registers are allocated.
void expand_whole_wave(Program& program, const Instr& instr, Vec<Instr*>& output);

}  // namespace scoria::aco
