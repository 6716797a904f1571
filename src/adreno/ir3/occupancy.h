// How many waves share a core. Registers count in vec4s here.
#pragma once

#include "adreno/ir3/ir.h"

namespace scoria::ir3 {

constexpr unsigned kVec4 = 4;
constexpr unsigned kSingleWave = 64;
constexpr unsigned kDoubleWave = 128;

inline unsigned register_vec4s(const Program& program) {
  return program.usage.registers == 0 ? 1 : div_round_up(program.usage.registers, kVec4);
}

// The waves that must be resident at once: all of a workgroup, or its barriers would never open.
unsigned waves_needed(const Program& program, unsigned wave_size, bool has_barrier);
// What the branch stack and local memory allow.
unsigned most_waves(const Program& program, unsigned wave_size);

unsigned waves_with_registers(const Program& program, unsigned wave_size, unsigned vec4s);
unsigned registers_for_waves(const Program& program, unsigned wave_size, unsigned waves);

// How much of the constant file a shader may use.
unsigned constant_file_vec4s(const Program& program);

// With the wave size and the usage that the passes have settled.
unsigned resident_waves(const Program& program);

}  // namespace scoria::ir3
