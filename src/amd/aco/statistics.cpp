#include "amd/aco/statistics.h"

#include "amd/aco/occupancy.h"

namespace scoria::aco {
namespace {

constexpr uint32_t kLdsGranule = 512;

}  // namespace

std::span<const Statistic> gather_statistics(const Program& program, const Code& code) {
  const Usage& usage = program.usage;
  const InstructionCounts& counts = code.counts;
  const uint64_t scratch_bytes = uint64_t{program.scratch_bytes()} * program.wave_size;
  const amd::Capabilities& can = program.gpu->can;
  const uint32_t narrowest_wave = can.has_wave32 ? 32 : 64;
  const Statistic statistics[] = {
      {"SGPRs", "Scalar registers that a subgroup is given", allocated_sgprs(program, usage.sgprs)},
      {"VGPRs", "Vector registers that a subgroup is given", allocated_vgprs(program, usage.vgprs)},
      {"Used SGPRs", "Scalar registers up to the highest that holds a value", usage.sgprs},
      {"Used VGPRs", "Vector registers up to the highest that holds a value", usage.vgprs},
      {"Spilled SGPRs", "Lanes of VGPRs that hold scalar values", usage.scalar_slots},
      {"Spilled VGPRs", "Words of scratch per lane that hold vector values", usage.vector_slots},
      {"Code size", "Bytes of instructions", code.instruction_words * sizeof(uint32_t)},
      {"LDS size", "Bytes of LDS per workgroup", align_up(program.lds_bytes, kLdsGranule)},
      {"Scratch size", "Bytes of scratch per subgroup",
       align_up(scratch_bytes, can.scratch_granule_bytes)},
      {"Subgroups per SIMD", "The most subgroups that share a SIMD, in units of the narrowest",
       waves_per_simd(program, usage.vgprs) * program.wave_size / narrowest_wave},
      {"Instructions", "All instructions", counts.all},
      {"Copies", "Instructions that only move a value or a constant", usage.copies},
      {"Branches", "Branch instructions", counts.branches},
      {"VMEM Clause", "Clauses of vector memory instructions, lone ones too", counts.vmem_clauses},
      {"SMEM Clause", "Clauses of scalar memory instructions, lone ones too", counts.smem_clauses},
      {"VALU", "Vector ALU instructions", counts.valu},
      {"SALU", "Scalar ALU instructions", counts.salu},
      {"VMEM", "Vector memory instructions", counts.vmem},
      {"SMEM", "Scalar memory instructions", counts.smem},
      {"LDS", "LDS instructions", counts.lds},
  };
  return program.arena().copy(std::span<const Statistic>(statistics));
}

}  // namespace scoria::aco
