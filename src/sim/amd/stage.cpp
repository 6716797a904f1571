#include "sim/amd/stage.h"

namespace scoria::sim::amd {
namespace {

constexpr uint32_t kMostVgprs = 256;
constexpr uint32_t kSgprGranule = 8;
constexpr uint32_t kMostSgprs = 112;

void read_shared_vgprs(const RingState& state, uint32_t granules, Program& program) {
  if (granules == 0) return;
  if (!program.gpu->can.has_shared_vgprs) return reject_mode(state, true, "shared_vgpr_cnt");
  // Otherwise the hardware rounds the private registers up, and the shared ones start elsewhere.
  if (program.wave_size != 64 || program.vgprs % pm4::kSharedVgprGranule != 0) {
    return state.job.report(Check::reg,
                            "shared VGPRs need wave64 and a multiple of {} private VGPRs",
                            pm4::kSharedVgprGranule);
  }
  program.shared_vgprs = at_most(state, granules * pm4::kSharedVgprGranule,
                                 kMostVgprs - program.vgprs, "shared VGPRs");
}

void read_scratch(const RingState& state, bool compute, Program& program) {
  const ScratchRing ring = rules_of(state).read_scratch(state, compute);
  if (ring.waves == 0 || ring.granules == 0) {
    state.job.report(Check::reg, "scratch is enabled, but {}_TMPRING_SIZE has no room",
                     compute ? "COMPUTE" : "SPI");
  }
  program.scratch_enabled = true;
  program.scratch_waves = ring.waves;
  program.scratch_bytes_per_wave = ring.granules * program.gpu->can.scratch_granule_bytes;
  program.scratch_base = ring.base;
}

}  // namespace

ScratchRing read_scratch_ring(const RingState& state, bool compute) {
  const auto size = pm4::ComputeTmpringSize::from_word(state.registers.read(
      compute ? pm4::ComputeTmpringSize::kAddress : pm4::SpiTmpringSize::kAddress));
  return {size.waves, size.wavesize};
}

Program read_program(const RingState& state, const StageRegisters& stage) {
  Program program = {.gpu = &state.hardware.gpu,
                     .address = state.read_address(stage.address, stage.address + 4),
                     .wave_size = stage.wave32 ? 32U : 64U,
                     .float_mode = static_cast<uint8_t>(stage.float_mode),
                     .dx10_clamp = stage.dx10_clamp};
  program.vgprs =
      at_most(state, (stage.vgprs + 1) * pm4::vgpr_granule(program.wave_size), kMostVgprs, "VGPRs");
  if (program.gpu->can.allocates_sgprs) {
    program.sgprs = at_most(state, (stage.sgprs + 1) * kSgprGranule, kMostSgprs, "SGPRs");
  }
  read_shared_vgprs(state, stage.shared_vgprs, program);
  program.lds_bytes =
      at_most(state, stage.lds_bytes, state.hardware.gpu.lds_bytes_per_workgroup, "bytes of LDS");
  program.user_sgpr_count =
      at_most(state, stage.user_sgprs, program.user_data.size(), "user SGPRs");
  for (uint32_t i = 0; i < program.user_sgpr_count; ++i) {
    if (const auto value = state.registers.find(stage.user_data + 4 * i)) {
      program.user_data[i] = *value;
      program.user_data_written |= 1U << i;
    }
  }
  if (stage.scratch) read_scratch(state, stage.is_compute, program);
  if (state.registers.find(stage.border_colors)) {
    program.border_colors = state.read_address(stage.border_colors, stage.border_colors + 4);
  }
  return program;
}

void reject_mode(const RingState& state, bool is_set, std::string_view name) {
  if (is_set) state.job.report(Check::reg, "{} is set, which is not simulated", name);
}

uint32_t at_most(const RingState& state, uint32_t value, uint32_t limit, std::string_view what) {
  if (value <= limit) return value;
  state.job.report(Check::reg, "it asks for {} {}, and the most is {}", value, what, limit);
  return limit;
}

}  // namespace scoria::sim::amd
