#include "amd/aco/occupancy.h"

#include <algorithm>

#include "amd/aco/late_rules.h"

namespace scoria::aco {
namespace {

// A workgroup lives on one workgroup processor, which is two compute units with their LDS, or else
// on one compute unit. Either has four SIMDs.
constexpr unsigned kSimds = 4;
constexpr unsigned kBarriersPerUnit = 16;  // Each workgroup of more than one wave takes one.

constexpr unsigned kFixedSgprs = 128;  // Where they are not allocated.
constexpr unsigned kSgprGranule = 16;
// A wave's last SGPRs serve as vcc; before that come xnack_mask, then flat_scratch.
constexpr unsigned kSgprsForVcc = 2;
constexpr unsigned kSgprsUpToFlatScratch = 6;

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

// A shared VGPR takes half the room of another, but a whole register number.
unsigned vgprs_for_waves(const Program& program, unsigned waves) {
  const unsigned share = vgprs_per_simd(program) / waves;
  const unsigned shared = program.shared_vgprs();
  return std::min(share - share % granule(program) - shared / 2, isa::kVgprCount - shared);
}

unsigned special_sgprs(const Program& program) {
  return program.scratch_bytes() != 0 ? kSgprsUpToFlatScratch : kSgprsForVcc;
}

unsigned resident_waves(const Program& program, unsigned vgprs, unsigned sgprs) {
  const amd::Gpu& gpu = *program.gpu;
  const LateRules& rules = late_rules(gpu);
  const unsigned room = allocated_vgprs(program, vgprs) + program.shared_vgprs() / 2;
  unsigned by_registers = std::min(vgprs_per_simd(program) / room, gpu.max_waves_per_simd);
  if (gpu.can.allocates_sgprs) {
    by_registers = std::min(by_registers, rules.sgprs_per_simd / allocated_sgprs(program, sgprs));
  }
  const unsigned units = gpu.can.has_workgroup_processors ? 2 : 1;
  const unsigned group_waves = waves_per_workgroup(program);
  unsigned groups = by_registers * kSimds / group_waves;
  if (program.lds_bytes != 0) {
    const unsigned lds = gpu.lds_bytes_per_workgroup * units;
    groups = std::min(groups, lds / align_up(program.lds_bytes, rules.lds_granule_bytes));
  }
  if (group_waves > 1) groups = std::min(groups, kBarriersPerUnit * units);
  return div_round_up(groups * group_waves, kSimds);
}

}  // namespace

unsigned allocated_vgprs(const Program& program, unsigned vgprs) {
  return align_up(std::max(vgprs, 1U), granule(program));
}

unsigned allocated_sgprs(const Program& program, unsigned sgprs) {
  if (!program.gpu->can.allocates_sgprs) return kFixedSgprs;
  return align_up(sgprs + special_sgprs(program), kSgprGranule);
}

unsigned waves_per_simd(const Program& program, unsigned vgprs) {
  return resident_waves(program, vgprs, program.usage.sgprs);
}

unsigned most_vgprs(const Program& program) {
  return vgprs_for_waves(program, div_round_up(waves_per_workgroup(program), kSimds));
}

unsigned free_vgprs(const Program& program, unsigned vgprs) {
  const unsigned waves = waves_per_simd(program, std::min(vgprs, most_vgprs(program)));
  return vgprs_for_waves(program, std::max(waves, 1U));
}

unsigned free_sgprs(const Program& program, unsigned sgprs, unsigned vgprs) {
  const unsigned most = program.gpu->can.addressable_sgprs;
  if (!program.gpu->can.allocates_sgprs) return most;
  const unsigned waves = resident_waves(program, std::min(vgprs, most_vgprs(program)), sgprs);
  const unsigned share = late_rules(program).sgprs_per_simd / std::max(waves, 1U);
  return std::min(share - share % kSgprGranule - special_sgprs(program), most);
}

}  // namespace scoria::aco
