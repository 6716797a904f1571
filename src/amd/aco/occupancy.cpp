#include "amd/aco/occupancy.h"

#include <algorithm>

namespace scoria::aco {
namespace {

// A workgroup lives on one workgroup processor: two compute units with their LDS.
constexpr unsigned kComputeUnits = 2;
constexpr unsigned kSimds = 4;
constexpr unsigned kBarriers = 32;  // Each workgroup of more than one wave takes one.
constexpr unsigned kLdsGranule = 1024;

unsigned in_own_registers(const Program& program, unsigned wave64_registers) {
  return wave64_registers * 64 / program.wave_size;
}

unsigned granule(const Program& program) {
  return in_own_registers(program, program.gpu->wave64_vgpr_granule);
}

unsigned vgprs_per_simd(const Program& program) {
  return in_own_registers(program, program.gpu->wave64_vgprs_per_simd);
}

unsigned waves_per_workgroup(const Program& program) {
  return div_round_up(program.workgroup_invocations, program.wave_size);
}

unsigned vgprs_for_waves(const Program& program, unsigned waves) {
  const unsigned share = vgprs_per_simd(program) / waves;
  return std::min(share - share % granule(program), isa::kVgprCount) - program.shared_vgprs() / 2;
}

}  // namespace

unsigned allocated_vgprs(const Program& program, unsigned vgprs) {
  return align_up(std::max(vgprs, 1U), granule(program));
}

unsigned waves_per_simd(const Program& program, unsigned vgprs) {
  const unsigned room = allocated_vgprs(program, vgprs) + program.shared_vgprs() / 2;
  const unsigned by_registers =
      std::min(vgprs_per_simd(program) / room, program.gpu->max_waves_per_simd);
  const unsigned group_waves = waves_per_workgroup(program);
  unsigned groups = by_registers * kSimds / group_waves;
  if (program.lds_bytes != 0) {
    const unsigned lds = program.gpu->lds_bytes_per_workgroup * kComputeUnits;
    groups = std::min(groups, lds / align_up(program.lds_bytes, kLdsGranule));
  }
  if (group_waves > 1) groups = std::min(groups, kBarriers);
  return div_round_up(groups * group_waves, kSimds);
}

unsigned most_vgprs(const Program& program) {
  return vgprs_for_waves(program, div_round_up(waves_per_workgroup(program), kSimds));
}

unsigned free_vgprs(const Program& program, unsigned vgprs) {
  const unsigned waves = waves_per_simd(program, std::min(vgprs, most_vgprs(program)));
  return vgprs_for_waves(program, std::max(waves, 1U));
}

}  // namespace scoria::aco
