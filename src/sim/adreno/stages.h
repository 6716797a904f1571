// Reads the registers that every shader stage has a set of.
#pragma once

#include "sim/adreno/packets.h"

namespace scoria::sim::adreno {

// `Set` names the stage's registers: Control, Config, Constants, Length, FirstOffset, Start,
// PrivateItem, PrivateAddress, PrivateSize, StackOffset and BorderColors.
template <typename Set>
PrivateMemory decode_private_memory(const RingState& state) {
  constexpr uint32_t kAlignment = 32;
  const RegisterFile& registers = state.registers;
  const auto size = registers.get<typename Set::PrivateSize>();
  const uint32_t granules = registers.get<typename Set::PrivateItem>().size_per_fiber;
  const PrivateMemory memory = {
      .address = state.address_in<typename Set::PrivateAddress>(kAlignment),
      .bytes_per_fiber = granules * pm4::kFiberGranuleBytes,
      .bytes_per_core = size.size_per_core * pm4::kCoreGranuleBytes,
      .per_wave_layout = size.per_wave_layout};
  const uint64_t needed = uint64_t{memory.bytes_per_fiber} * state.hardware.gpu.fibers_per_core;
  if (memory.bytes_per_core < needed) {
    state.job.report(Check::reg, "a core has {} bytes of private memory, and its fibers need {}",
                     memory.bytes_per_core, needed);
  }
  if (registers.get<typename Set::StackOffset>().offset * pm4::kStackGranuleBytes < needed) {
    state.job.report(Check::reg, "the hardware stack lies within the fibers' private memory");
  }
  return memory;
}

// What does not depend on the stage's own registers.
void decode_common_state(const RingState& state, Stage& stage);

template <typename Set>
Stage decode_stage(const RingState& state, Stage::Kind kind) {
  const RegisterFile& registers = state.registers;
  const auto constants = registers.get<typename Set::Constants>();
  if (!registers.get<typename Set::Config>().enabled || !constants.enabled) {
    state.job.report(Check::reg, "{} and {} must both enable the stage",
                     registers.name_of<typename Set::Config>(),
                     registers.name_of<typename Set::Constants>());
  }
  if (registers.get<typename Set::FirstOffset>().value != 0) {
    state.job.report(Check::reg, "starting inside a program is not simulated");
  }
  const auto control = registers.get<typename Set::Control>();
  Stage stage = {
      .kind = kind,
      .program_address = state.address_in<typename Set::Start>(pm4::kInstructionLineBytes),
      .program_bytes = registers.get<typename Set::Length>().lines * pm4::kInstructionLineBytes,
      .full_vec4s = control.full_footprint,
      .half_vec4s = control.half_footprint,
      .merged_registers = control.merged_registers,
      .early_preamble = control.early_preamble,
      .branch_stack = 2 * control.branch_stack,
      .private_memory = decode_private_memory<Set>(state),
      .constant_vec4s = constants.constant_length * pm4::kConstantLengthVec4s,
      .border_colors = state.address_if_set<typename Set::BorderColors>()};
  if constexpr (requires { control.thread_size; }) {
    if (control.thread_size == pm4::ThreadSize::wave128) stage.wave_size = 128;
  }
  decode_common_state(state, stage);
  return stage;
}

}  // namespace scoria::sim::adreno
