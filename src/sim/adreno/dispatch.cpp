// Turns the compute registers into a Dispatch, and checks them on the way.
#include "sim/adreno/stages.h"

namespace scoria::sim::adreno {
namespace {

using Dimensions = std::array<uint32_t, 3>;

struct ComputeRegisters {
  using Control = pm4::SpCsCtrlReg0;
  using Config = pm4::SpCsConfig;
  using Constants = pm4::HlsqCsCntl;
  using Length = pm4::SpCsInstrlen;
  using FirstOffset = pm4::SpCsObjFirstExecOffset;
  using Start = pm4::SpCsObjStart;
  using PrivateItem = pm4::SpCsPvtMemParam;
  using PrivateAddress = pm4::SpCsPvtMemAddr;
  using PrivateSize = pm4::SpCsPvtMemSize;
  using StackOffset = pm4::SpCsPvtMemHwStackOffset;
  using BorderColors = pm4::SpTpBorderColorBaseAddr;
};

void check_mode(const RingState& state) {
  if (state.mode != pm4::Marker::compute) {
    state.job.report(Check::packet, "no CP_SET_MARKER has chosen compute mode");
  }
  const uint32_t lines = state.registers.get<pm4::SpCsInstrlen>().lines;
  // An erratum: a miss in the instruction cache may be checked against the wrong stage's length.
  if (lines > state.hardware.gpu.instruction_cache_lines &&
      state.registers.get<pm4::SpFsInstrlen>().lines < lines) {
    state.job.report(Check::reg, "SP_FS_INSTRLEN must cover a program that outgrows the cache");
  }
}

void decode_system_values(const RingState& state, const LaunchState& launch, Dispatch& dispatch) {
  const pm4::SpCsCntl0& first = launch.ids;
  const pm4::SpCsCntl1& second = launch.waves;
  dispatch.tiles_fibers = launch.tiles_fibers;
  if (second.thread_size != state.registers.get<pm4::SpCsCtrlReg0>().thread_size) {
    state.job.report(Check::reg, "SP_CS_CTRL_REG0 and SP_CS_CNTL_1 give different wave sizes");
  }
  dispatch.workgroup_id_register = static_cast<uint8_t>(first.workgroup_id);
  dispatch.workgroup_size_register = static_cast<uint8_t>(first.workgroup_size);
  dispatch.workgroup_offset_register = static_cast<uint8_t>(first.workgroup_offset);
  dispatch.local_id_register = static_cast<uint8_t>(first.local_id);
  dispatch.local_index_register = static_cast<uint8_t>(second.local_index);
}

// Constants and local memory are cut from the same RAM, by one register.
void decode_local_memory(const RingState& state, const pm4::SpCsCtrlReg1& ram, Stage& stage) {
  constexpr uint32_t kConstantCopies = 2;
  const scoria::adreno::Gpu& gpu = state.hardware.gpu;
  stage.local_bytes = ram.shared_size == 0 ? gpu.local_memory_bytes
                                           : (ram.shared_size + 1) * pm4::kLocalGranuleBytes;
  if (stage.constant_vec4s > pm4::vec4s_in(ram.constant_ram)) {
    state.job.report(Check::reg, "the constant length is {} vec4s, and its RAM holds {}",
                     stage.constant_vec4s, pm4::vec4s_in(ram.constant_ram));
  }
  const uint32_t vec4s = pm4::vec4s_in(ram.constant_ram);
  if (vec4s > gpu.compute_constant_vec4s ||
      stage.local_bytes + kConstantCopies * vec4s * pm4::kVec4Bytes > gpu.local_buffer_bytes) {
    state.job.report(Check::reg, "{} vec4s of constants and {} bytes of local memory do not fit",
                     vec4s, stage.local_bytes);
  }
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

void launch(RingState& state, const Dimensions& size, const Dimensions& count) {
  if (state.is_predicated_away()) return;
  begin_work(state);
  check_mode(state);
  Dispatch dispatch = {.stage = decode_stage<ComputeRegisters>(state, Stage::Kind::compute),
                       .workgroup_size = size,
                       .workgroups = count};
  const LaunchState launch = state.variant.decode_launch(state);
  decode_system_values(state, launch, dispatch);
  decode_local_memory(state, launch.ram, dispatch.stage);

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
