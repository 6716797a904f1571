// Branches, barriers, waits and hardware registers.
#include "sim/amd/shader/wave.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {
namespace {

using enum isa::Opcode;
using isa::HardwareRegister;

void do_nothing(Wave& /*wave*/, const Step& /*step*/) {}

void branch(Wave& wave, const Step& step) {
  wave.jump(step.end() + 4 * sign_extend(step.instruction.immediate, 16));
}

template <isa::Code kCondition, bool kTakenIf>
void branch_if(Wave& wave, const Step& step) {
  if (kCondition == isa::kScc && !wave.scc_written)
    wave.job->report(Check::undefined, "scc was never written");
  if (kCondition == isa::kVccZero)
    wave.check_written({isa::kVcc, static_cast<uint16_t>(wave.size / 32)});
  if (wave.condition(kCondition) == kTakenIf) branch(wave, step);
}

void set_program_counter(Wave& wave, const Step& step) {
  wave.check_written(step.operands[0].range());
  wave.jump(wave.scalar(step.operands[0]) & ~uint64_t{3});
}

void barrier(Wave& wave, const Step& /*step*/) {
  wave.status = Wave::Status::at_barrier;
  wave.lds_issued_at_barrier = wave.scoreboard.lds_issued();
  if (wave.last_lds_store > wave.scoreboard.lds_completed())
    wave.workgroup->has_unfinished_stores = true;
}

void end_program(Wave& wave, const Step& /*step*/) {
  wave.status = Wave::Status::ended;
  wave.scoreboard.wait({.vm = 0, .lgkm = 0});
}

std::optional<uint32_t>& flat_scratch_half(Wave& wave, uint8_t id) {
  if ((id != HardwareRegister::kFlatScratchLo && id != HardwareRegister::kFlatScratchHi) ||
      isa::traits(wave.program->gpu->generation).has_flat_scratch_sgprs) {
    wave.job->stop("opcode check: hardware register {} is not modelled", id);
  }
  return wave.flat_scratch[id - HardwareRegister::kFlatScratchLo];
}

void write_field(Wave& wave, HardwareRegister field, uint64_t value) {
  const uint32_t mask = low_word(low_mask(field.size) << field.offset);
  const uint32_t bits = low_word(value << field.offset) & mask;
  if (field.id != HardwareRegister::kMode) {
    std::optional<uint32_t>& half = flat_scratch_half(wave, field.id);
    half = (half.value_or(kPoison) & ~mask) | bits;
    return;
  }
  if (const uint32_t unknown = bits & ~FloatMode::kModelledBits) {
    wave.job->report(Check::opcode, "the bits {:#x} of the mode register are not modelled",
                     unknown);
  }
  wave.mode.bits = (wave.mode.bits & ~mask) | bits;
}

void set_register(Wave& wave, const Step& step) {
  wave.check_written(step.operands[0].range());
  write_field(wave, HardwareRegister::unpack(step.instruction.immediate),
              wave.scalar(step.operands[0]));
}

template <uint8_t kOffset>
void set_mode_nibble(Wave& wave, const Step& step) {
  write_field(wave, {.id = HardwareRegister::kMode, .offset = kOffset, .size = 4},
              step.instruction.immediate);
}

void get_register(Wave& wave, const Step& step) {
  const auto field = HardwareRegister::unpack(step.instruction.immediate);
  const uint32_t whole = field.id == HardwareRegister::kMode
                             ? wave.mode.bits
                             : flat_scratch_half(wave, field.id).value_or(kPoison);
  wave.set_scalar(step.results[0].range(), whole >> field.offset & low_mask(field.size));
}

}  // namespace

void define_control(Behaviours& table) {
  // Hints, and what concerns only timing, caches or the completion of stores.
  for (const isa::Opcode opcode :
       {s_nop, v_nop, s_sleep, s_setprio, s_clause, s_inst_prefetch, s_waitcnt_depctr,
        s_waitcnt_vscnt, s_icache_inv, s_delay_alu, buffer_gl0_inv, buffer_gl1_inv}) {
    table[opcode] = {do_nothing};
  }
  table[buffer_wbinvl1] =
      table[buffer_wbinvl1_vol] = {[](Wave& wave, const Step&) { wave.issue_store(); }};
  table[s_branch] = {branch};
  table[s_cbranch_scc0] = {branch_if<isa::kScc, false>};
  table[s_cbranch_scc1] = {branch_if<isa::kScc, true>};
  table[s_cbranch_vccz] = {.run = branch_if<isa::kVccZero, true>, .reads_vcc = true};
  table[s_cbranch_vccnz] = {.run = branch_if<isa::kVccZero, false>, .reads_vcc = true};
  table[s_cbranch_execz] = {branch_if<isa::kExecZero, true>};
  table[s_cbranch_execnz] = {branch_if<isa::kExecZero, false>};
  table[s_getpc_b64] = {
      [](Wave& wave, const Step& step) { wave.set_scalar(step.results[0].range(), step.end()); }};
  table[s_setpc_b64] = {set_program_counter};
  table[s_swappc_b64] = {[](Wave& wave, const Step& step) {
    set_program_counter(wave, step);
    wave.set_scalar(step.results[0].range(), step.end());
  }};
  table[s_barrier] = {barrier};
  table[s_endpgm] = {end_program};
  table[s_code_end] = {[](Wave& wave, const Step&) {
    wave.job->stop("opcode check: the wave ran past the end of its code");
  }};
  table[s_waitcnt] = {[](Wave& wave, const Step& step) {
    wave.scoreboard.wait(isa::WaitCounts::unpack(step.instruction.immediate));
  }};
  table[s_setreg_b32] = table[s_setreg_imm32_b32] = {set_register};
  table[s_getreg_b32] = {get_register};
  table[s_round_mode] = {set_mode_nibble<0>};
  table[s_denorm_mode] = {set_mode_nibble<4>};
}

}  // namespace scoria::sim::amd
