#include "adreno/ir3/occupancy.h"

#include <algorithm>

namespace scoria::ir3 {
namespace {

// Registers and the branch stack are handed out to pairs of waves.
constexpr unsigned kPair = 2;
constexpr unsigned kLocalGranule = 1024;

unsigned file_vec4s(const Program& program, unsigned wave_size) {
  return program.gpu->register_file_vec4s * kSingleWave / wave_size;
}

unsigned workgroup_waves(const Program& program, unsigned wave_size) {
  return align_up(div_round_up(program.workgroup_invocations, wave_size), kPair);
}

}  // namespace

unsigned waves_needed(const Program& program, unsigned wave_size, bool has_barrier) {
  return has_barrier ? workgroup_waves(program, wave_size) : kPair;
}

unsigned most_waves(const Program& program, unsigned wave_size) {
  const adreno::Gpu& gpu = *program.gpu;
  unsigned waves = gpu.max_waves;
  // Each entry holds at least one fiber.
  const unsigned entries = std::min(program.usage.branch_stack, wave_size);
  if (entries != 0) waves = std::min(waves, gpu.branch_stack_entries / entries * kPair);
  if (program.local_bytes != 0) {
    const unsigned groups = gpu.local_memory_bytes / align_up(program.local_bytes, kLocalGranule);
    waves = std::min(waves, groups * workgroup_waves(program, wave_size));
  }
  return waves;
}

unsigned waves_with_registers(const Program& program, unsigned wave_size, unsigned vec4s) {
  return std::min(most_waves(program, wave_size), file_vec4s(program, wave_size) / vec4s * kPair);
}

unsigned registers_for_waves(const Program& program, unsigned wave_size, unsigned waves) {
  const unsigned pairs = std::max(div_round_up(waves, kPair), 1U);
  return std::min(file_vec4s(program, wave_size) / pairs, isa::kRegisterCount / kVec4);
}

// The two graphics stages share 512 vec4s. A compute shader's come in few sizes, twice over, out of
// the same buffer as its local memory.
unsigned constant_file_vec4s(const Program& program) {
  constexpr unsigned kUsualVec4s = 256;
  const adreno::Gpu& gpu = *program.gpu;
  const unsigned bytes = gpu.compute_constant_vec4s * kVec4 * sizeof(uint32_t) * kPair;
  const bool fits = bytes + align_up(program.local_bytes, kLocalGranule) <= gpu.local_buffer_bytes;
  return program.stage == Stage::compute && fits ? gpu.compute_constant_vec4s : kUsualVec4s;
}

unsigned resident_waves(const Program& program) {
  return waves_with_registers(program, program.wave_size, register_vec4s(program));
}

}  // namespace scoria::ir3
