// The dispatch packets. They decode the COMPUTE_* registers and hand them to the shader core.
#include "sim/amd/stage.h"

namespace scoria::sim::amd {
namespace {

using Dimensions = std::array<uint32_t, 3>;
using Initiator = pm4::ComputeDispatchInitiator;

constexpr uint32_t kLargestWorkgroup = 1024;

void check_launch(const RingState& state, const Initiator& initiator) {
  if (!initiator.compute_shader_en) state.job.report(Check::packet, "compute_shader_en is not set");
  reject_mode(state, initiator.ordered_append_enbl, "ordered_append_enbl");
  reject_mode(state, initiator.restore, "restore");

  const Registers& registers = state.registers;
  registers.read(pm4::ComputeResourceLimits::kAddress);  // Any limits will do, once they are set.
  require_registers(state, rules_of(state).dispatch_registers);
  uint32_t enabled_units = 0;
  for (const uint32_t address :
       {pm4::ComputeStaticThreadMgmtSe0::kAddress, pm4::ComputeStaticThreadMgmtSe1::kAddress,
        pm4::ComputeStaticThreadMgmtSe2::kAddress, pm4::ComputeStaticThreadMgmtSe3::kAddress}) {
    enabled_units |= registers.read(address);
  }
  if (enabled_units == 0) {
    state.job.report(Check::reg, "COMPUTE_STATIC_THREAD_MGMT_SE* enable no compute unit");
  }
}

void decode_program(const RingState& state, const Initiator& initiator, Dispatch& dispatch) {
  const Registers& registers = state.registers;
  const auto rsrc1 = registers.get<pm4::ComputePgmRsrc1>();
  const auto rsrc2 = registers.get<pm4::ComputePgmRsrc2>();
  const auto rsrc3 = rules_of(state).has_compute_rsrc3 ? registers.get<pm4::ComputePgmRsrc3>()
                                                       : pm4::ComputePgmRsrc3{};
  reject_mode(state, rsrc1.priv, "COMPUTE_PGM_RSRC1.priv");
  reject_mode(state, rsrc1.fp16_ovfl, "COMPUTE_PGM_RSRC1.fp16_ovfl");
  reject_mode(state, rsrc2.trap_present, "COMPUTE_PGM_RSRC2.trap_present");
  reject_mode(state, rsrc2.excp_en != 0 || rsrc2.excp_en_msb != 0, "COMPUTE_PGM_RSRC2.excp_en");
  if (rsrc1.ieee_mode) state.job.stop("opcode check: the IEEE float mode is not modelled");
  dispatch.program = read_program(
      state,
      {.address = pm4::ComputePgmLo::kAddress,
       .user_data = pm4::ComputeUserData::kAddress,
       .border_colors = pm4::TaCsBcBaseAddr::kAddress,
       .is_compute = true,
       .wave32 = initiator.cs_w32_en,
       .vgprs = rsrc1.vgprs,
       .sgprs = rsrc1.sgprs,
       .float_mode = rsrc1.float_mode,
       .dx10_clamp = rsrc1.dx10_clamp,
       .user_sgprs = at_most(state, rsrc2.user_sgpr, pm4::ComputeUserData::kCount, "user SGPRs"),
       .scratch = rsrc2.scratch_en,
       .shared_vgprs = rsrc3.shared_vgpr_cnt,
       .lds_bytes = rsrc2.lds_size * pm4::kLdsGranuleBytes});
  dispatch.workgroup_id_enabled = {rsrc2.tgid_x_en, rsrc2.tgid_y_en, rsrc2.tgid_z_en};
  dispatch.workgroup_info_enabled = rsrc2.tg_size_en;
  dispatch.gives_wave_id = rules_of(state).gives_wave_id;
  dispatch.local_id_dimensions = at_most(state, rsrc2.tidig_comp_cnt + 1, 3, "local ids");
}

// Returns the number of invocations.
uint64_t decode_grid(const RingState& state, const Initiator& initiator, const Dimensions& end,
                     Dispatch& dispatch) {
  uint64_t group_size = 1;
  uint64_t invocations = 1;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    const auto threads = state.registers.get<pm4::ComputeNumThread>(axis);
    const uint32_t full = threads.full;
    uint32_t last = initiator.partial_tg_en ? threads.partial : full;
    if (last == 0 || last > full) {
      state.job.report(Check::reg,
                       "COMPUTE_NUM_THREAD[{}] gives {} threads, and {} in the last group", axis,
                       full, last);
      return 0;
    }
    uint32_t groups = end[axis];
    if (initiator.use_thread_dimensions) {
      groups = low_word(div_round_up<uint64_t>(end[axis], full));
      last = (end[axis] - 1) % full + 1;
    }
    const uint32_t first =
        initiator.force_start_at_000 ? 0 : state.registers.get<pm4::ComputeStart>(axis).value;
    dispatch.workgroup_size[axis] = full;
    dispatch.last_workgroup_size[axis] = last;
    dispatch.first_workgroup[axis] = first;
    dispatch.end_workgroup[axis] = groups;
    group_size *= full;
    invocations *= groups > first ? uint64_t{groups - first - 1} * full + last : 0;
  }
  if (group_size <= kLargestWorkgroup) return invocations;
  state.job.report(Check::reg, "it asks for {} threads in a workgroup, and the most is {}",
                   group_size, kLargestWorkgroup);
  return 0;
}

// All waves of a workgroup are resident at once, in the SIMDs of one compute unit or of a pair.
void check_room(const RingState& state, const Dispatch& dispatch) {
  const Program& program = dispatch.program;
  const scoria::amd::Gpu& gpu = *program.gpu;
  const bool has_two =
      gpu.can.has_workgroup_processors && !state.registers.get<pm4::ComputePgmRsrc1>().wgp_mode;
  const auto [x, y, z] = dispatch.workgroup_size;
  const uint32_t waves = div_round_up(x * y * z, program.wave_size * (has_two ? 2 : 4));
  const uint32_t scale = 64 / program.wave_size;
  const uint32_t granule = gpu.wave64_vgpr_granule * scale;
  const uint32_t vgprs = div_round_up(program.vgprs, granule) * granule;
  if (waves * vgprs > gpu.wave64_vgprs_per_simd * scale) {
    state.job.report(Check::count,
                     "the workgroup can never start: a SIMD has {} VGPRs for {} waves of {}",
                     gpu.wave64_vgprs_per_simd * scale, waves, vgprs);
  }
}

void launch(RingState& state, const Initiator& initiator, const Dimensions& end) {
  check_launch(state, initiator);
  Dispatch dispatch;
  decode_program(state, initiator, dispatch);
  const uint64_t invocations = decode_grid(state, initiator, end, dispatch);

  RingHardware& hardware = state.hardware;
  ++hardware.statistics.dispatches;
  if (invocations == 0) return;
  check_room(state, dispatch);
  hardware.compute_unit.run(dispatch, state.job);
  if (hardware.counts_invocations) hardware.compute_invocations += invocations;
}

void launch_indirect(RingState& state, const Initiator& initiator, uint64_t address) {
  state.check_alignment(address, 4);
  launch(state, initiator, state.job.load<Dimensions>(Cache::l2, address));
}

}  // namespace

void execute(RingState& state, const pm4::DispatchDirect& packet) {
  launch(state, packet.initiator, {packet.x, packet.y, packet.z});
}

void execute(RingState& state, const pm4::DispatchIndirect& packet) {
  if (!state.is_graphics()) {
    return state.job.report(Check::packet, "a compute ring takes an address, not an offset");
  }
  if (!state.indirect_base) return state.job.report(Check::packet, "no SET_BASE came before it");
  launch_indirect(state, packet.initiator, *state.indirect_base + packet.offset);
}

void execute(RingState& state, const pm4::DispatchIndirectMec& packet) {
  if (state.is_graphics()) {
    return state.job.report(Check::packet, "the graphics ring takes an offset, not an address");
  }
  launch_indirect(state, packet.initiator, packet.address);
}

}  // namespace scoria::sim::amd
