// State registers, and the packets that set them.
#include "amd/hw/pm4/decode.h"
#include "sim/amd/packets.h"

namespace scoria::sim::amd {

void write_register(RingState& state, uint64_t address, uint32_t value) {
  if (address >= pm4::kUconfigSpace.end) {
    return state.job.report(Check::reg, "unknown register {:#x}", address);
  }
  const uint32_t at = low_word(address);
  if (!state.is_graphics() && !pm4::kComputeSpace.contains(at) &&
      !pm4::kUconfigSpace.contains(at)) {
    state.job.report(Check::reg, "a compute ring has no register {}",
                     pm4::register_table(state.generation()).name(at));
  }
  state.registers.write(at, value);
  state.changed_context |= pm4::kContextSpace.contains(at);
  state.changed_scissor |= at == pm4::PaScVportScissorTl::kAddress;
  if (at == pm4::ComputePipelinestatEnable::kAddress) {
    state.hardware.counts_invocations = pm4::ComputePipelinestatEnable::from_word(value).enable;
  }
}

void set_registers(RingState& state, const pm4::RegisterSpace& space, uint32_t offset,
                   std::span<const uint32_t> values) {
  if (values.empty()) state.job.report(Check::packet, "it sets no register");
  for (const uint32_t value : values) {
    const uint32_t address = space.address_of(offset++);
    if (!space.contains(address)) {
      return state.job.report(Check::reg, "this packet cannot reach register {:#x}", address);
    }
    write_register(state, address, value);
  }
}

void load_registers(RingState& state, const pm4::RegisterSpace& space,
                    const pm4::LoadShRegIndex& packet) {
  state.check_alignment(packet.address, 4);
  std::vector<uint32_t> values(packet.dwords);
  state.job.read(Cache::l2, packet.address, values.data(), values.size() * 4);
  set_registers(state, space, packet.offset, values);
}

}  // namespace scoria::sim::amd
