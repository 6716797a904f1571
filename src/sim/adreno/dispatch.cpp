// Turns the compute registers into a Dispatch, and checks them on the way.
#include "sim/adreno/packets.h"

namespace scoria::sim::adreno {
namespace {

using Dimensions = std::array<uint32_t, 3>;

constexpr uint32_t kPrivateMemoryAlignment = 32;

void check_mode(const RingState& state) {
  const Registers& registers = state.registers;
  if (!state.in_compute_mode) {
    state.job.report(Check::packet, "no CP_SET_MARKER has chosen compute mode");
  }
  if (!registers.get<pm4::SpCsConfig>().enabled || !registers.get<pm4::HlsqCsCntl>().enabled) {
    state.job.report(Check::reg, "SP_CS_CONFIG and HLSQ_CS_CNTL must both enable the stage");
  }
  if (registers.get<pm4::SpFloatCntl>().f16_no_inf) {
    state.job.report(Check::reg, "half floats without infinities are not simulated");
  }
  if (registers.get<pm4::SpCsObjFirstExecOffset>().value != 0) {
    state.job.report(Check::reg, "starting inside a program is not simulated");
  }
}

void decode_program(const RingState& state, Dispatch& dispatch) {
  const uint32_t lines = state.registers.get<pm4::SpCsInstrlen>().lines;
  // An erratum: a miss in the instruction cache may be checked against the wrong stage's length.
  if (lines > state.hardware.gpu.instruction_cache_lines &&
      state.registers.get<pm4::SpFsInstrlen>().lines < lines) {
    state.job.report(Check::reg, "SP_FS_INSTRLEN must cover a program that outgrows the cache");
  }
  dispatch.stage.program_address = state.address_in<pm4::SpCsObjStart>(pm4::kInstructionLineBytes);
  dispatch.stage.program_bytes = lines * pm4::kInstructionLineBytes;

  const auto control = state.registers.get<pm4::SpCsCtrlReg0>();
  dispatch.stage.wave_size = control.thread_size == pm4::ThreadSize::wave128 ? 128 : 64;
  dispatch.stage.full_vec4s = control.full_footprint;
  dispatch.stage.half_vec4s = control.half_footprint;
  dispatch.stage.merged_registers = control.merged_registers;
  dispatch.stage.branch_stack = 2 * control.branch_stack;

  const auto first = state.mirrored<pm4::SpCsCntl0, pm4::HlsqCsCntl0>();
  const auto second = state.mirrored<pm4::SpCsCntl1, pm4::HlsqCsCntl1>();
  if (second.thread_size != control.thread_size) {
    state.job.report(Check::reg, "SP_CS_CTRL_REG0 and SP_CS_CNTL_1 give different wave sizes");
  }
  dispatch.workgroup_id_register = static_cast<uint8_t>(first.workgroup_id);
  dispatch.workgroup_size_register = static_cast<uint8_t>(first.workgroup_size);
  dispatch.workgroup_offset_register = static_cast<uint8_t>(first.workgroup_offset);
  dispatch.local_id_register = static_cast<uint8_t>(first.local_id);
  dispatch.local_index_register = static_cast<uint8_t>(second.local_index);
}

// Constants and local memory are cut from the same RAM, by one register.
void decode_constants_and_local_memory(const RingState& state, Dispatch& dispatch) {
  const auto ram = state.mirrored<pm4::SpCsCtrlReg1, pm4::HlsqCsCtrlReg1>();
  dispatch.stage.local_bytes = ram.shared_size == 0
                                   ? state.hardware.gpu.local_memory_bytes
                                   : (ram.shared_size + 1) * pm4::kLocalGranuleBytes;
  dispatch.stage.constant_vec4s =
      state.registers.get<pm4::HlsqCsCntl>().constant_length * pm4::kConstantLengthVec4s;
  if (dispatch.stage.constant_vec4s > pm4::vec4s_in(ram.constant_ram)) {
    state.job.report(Check::reg, "the constant length is {} vec4s, and its RAM holds {}",
                     dispatch.stage.constant_vec4s, pm4::vec4s_in(ram.constant_ram));
  }
  const auto mode = state.registers.get<pm4::SpModeControl>();
  if (mode.shared_constants != state.registers.get<pm4::HlsqSharedConsts>().enable) {
    state.job.report(Check::reg, "SP_MODE_CONTROL and HLSQ_SHARED_CONSTS disagree");
  }
  dispatch.stage.constant_demotion = mode.constant_demotion;
  dispatch.stage.constants = state.loaded.constants;
  if (mode.shared_constants) dispatch.stage.shared_constants = state.loaded.shared_constants;
}

PrivateMemory decode_private_memory(const RingState& state) {
  const Registers& registers = state.registers;
  const auto size = registers.get<pm4::SpCsPvtMemSize>();
  const PrivateMemory memory = {
      .address = state.address_in<pm4::SpCsPvtMemAddr>(kPrivateMemoryAlignment),
      .bytes_per_fiber =
          registers.get<pm4::SpCsPvtMemParam>().size_per_fiber * pm4::kFiberGranuleBytes,
      .bytes_per_core = size.size_per_core * pm4::kCoreGranuleBytes,
      .per_wave_layout = size.per_wave_layout};
  const uint64_t needed = uint64_t{memory.bytes_per_fiber} * state.hardware.gpu.fibers_per_core;
  if (memory.bytes_per_core < needed) {
    state.job.report(Check::reg, "a core has {} bytes of private memory, and its fibers need {}",
                     memory.bytes_per_core, needed);
  }
  if (registers.get<pm4::SpCsPvtMemHwStackOffset>().offset * pm4::kStackGranuleBytes < needed) {
    state.job.report(Check::reg, "the hardware stack lies within the fibers' private memory");
  }
  return memory;
}

Dimensions workgroup_size(const RingState& state) {
  const auto range = state.registers.get<pm4::HlsqCsNdrange0>();
  if (range.dimensions != 3) state.job.report(Check::reg, "only three dimensions are simulated");
  for (uint32_t axis = 0; axis < 3; ++axis) {
    if (state.registers.get<pm4::HlsqCsNdrangeGlobal>(2 * axis + 1).value != 0) {
      state.job.report(Check::reg, "a global offset is not simulated");
    }
  }
  return {range.x + 1, range.y + 1, range.z + 1};
}

bool is_predicated_away(const RingState& state) {
  if (!state.predication_enabled) return false;
  if (!state.predicate_passes) state.job.report(Check::packet, "no predicate has been set");
  return !state.predicate_passes.value_or(true);
}

void launch(RingState& state, const Dimensions& size, const Dimensions& count) {
  if (is_predicated_away(state)) return;
  check_mode(state);
  Dispatch dispatch = {
      .stage = {.private_memory = decode_private_memory(state),
                .uniform_buffers = state.loaded.uniform_buffers,
                .border_colors = state.address_if_set<pm4::SpTpBorderColorBaseAddr>()},
      .workgroup_size = size,
      .workgroups = count};
  decode_program(state, dispatch);
  decode_constants_and_local_memory(state, dispatch);
  for (uint32_t i = 0; i < dispatch.stage.bindless_bases.size(); ++i) {
    dispatch.stage.bindless_bases[i] = bindless_base(state, i);
  }

  RingHardware& hardware = state.hardware;
  const uint32_t fibers = size[0] * size[1] * size[2];
  if (const uint32_t most = hardware.gpu.max_waves * dispatch.stage.wave_size; fibers > most) {
    return state.job.report(Check::reg, "it asks for {} fibers in a workgroup, and the most is {}",
                            fibers, most);
  }
  ++hardware.statistics.dispatches;
  if (count[0] == 0 || count[1] == 0 || count[2] == 0) return;
  hardware.compute_unit.run(dispatch, state.job);
  if (hardware.counts_invocations) {
    hardware.compute_invocations += uint64_t{fibers} * count[0] * count[1] * count[2];
  }
}

}  // namespace

void execute(RingState& state, const pm4::CpDrawPredSet& packet) {
  const uint64_t value = state.job.atomic<uint64_t>(Cache::none, packet.address, Access::read);
  state.predicate_passes = (value == 0) == packet.pass_if_zero;
}

void execute(RingState& state, const pm4::CpExecCs& packet) {
  const Dimensions size = workgroup_size(state);
  const Dimensions count = {packet.x, packet.y, packet.z};
  for (uint32_t axis = 0; axis < 3; ++axis) {
    const uint32_t global = state.registers.get<pm4::HlsqCsNdrangeGlobal>(2 * axis).value;
    if (global == uint64_t{size[axis]} * count[axis]) continue;
    state.job.report(Check::reg, "the global size {} is not {} workgroups of {}", global,
                     count[axis], size[axis]);
  }
  launch(state, size, count);
}

// The firmware works out the global size from the packet's copy of the workgroup size.
void execute(RingState& state, const pm4::CpExecCsIndirect& packet) {
  const Dimensions size = workgroup_size(state);
  if (size != Dimensions{packet.x + 1, packet.y + 1, packet.z + 1}) {
    state.job.report(Check::packet, "its workgroup size is not that of HLSQ_CS_NDRANGE_0");
  }
  state.check_alignment(packet.address, 4);
  launch(state, size, state.job.load<Dimensions>(Cache::none, packet.address));
}

}  // namespace scoria::sim::adreno
