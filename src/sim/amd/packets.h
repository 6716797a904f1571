// What each packet does, apart from those that steer the stream. Their fields have been checked.
#pragma once

#include "amd/hw/pm4/pm4.h"
#include "sim/amd/caches.h"
#include "sim/amd/command_processor.h"
#include "sim/core/registers.h"

namespace scoria::sim::amd {

namespace pm4 = scoria::amd::pm4;

// The state of a ring during one submission.
struct RingState {
  RingHardware& hardware;
  Job& job;
  Registers registers;
  Caches caches = Caches(job, hardware.gpu, hardware.ring);
  std::optional<uint64_t> indirect_base;  // Of dispatches.
  std::optional<uint64_t> draw_base;
  std::optional<uint64_t> index_base;
  std::optional<uint32_t> index_limit;
  std::optional<uint32_t> instances;
  std::optional<uint64_t> pixel_pipe_control;  // Where the back ends put their occlusion counts.

  // For the generations' hazards.
  bool follows_zpass_done = false;
  bool changed_context = false;  // Since the last draw.
  bool changed_scissor = false;

  scoria::amd::Generation generation() const { return hardware.gpu.generation; }
  bool is_graphics() const { return hardware.ring == Ring::graphics; }

  // From two registers that count 256 bytes.
  uint64_t read_address(uint32_t low, uint32_t high) const {
    const uint64_t upper = registers.read(high) & UINT8_MAX;
    return (upper << 32 | registers.read(low)) << 8;
  }

  // For a dword or two that the command processor reads or writes.
  void check_alignment(uint64_t address, uint32_t alignment) const {
    if (address % alignment == 0) return;
    job.report(Check::address, "the address {:#x} is not aligned to {} bytes", address, alignment);
  }
};

// registers.cpp
void write_register(RingState& state, uint64_t address, uint32_t value);
void set_registers(RingState& state, const pm4::RegisterSpace& space, uint32_t offset,
                   std::span<const uint32_t> values);
void load_registers(RingState& state, const pm4::RegisterSpace& space,
                    const pm4::LoadShRegIndex& packet);

// transfer.cpp
void execute(RingState& state, const pm4::WriteData& packet, std::span<const uint32_t> data);
void execute(RingState& state, const pm4::CopyData& packet);
void execute(RingState& state, const pm4::DmaData& packet);

// events.cpp
void execute(RingState& state, const pm4::EventWrite& packet);
void execute(RingState& state, const pm4::EventWriteSample& packet);
void execute(RingState& state, const pm4::ReleaseMem& packet);
void execute(RingState& state, const pm4::WaitRegMem& packet);

// dispatch.cpp
void execute(RingState& state, const pm4::DispatchDirect& packet);
void execute(RingState& state, const pm4::DispatchIndirect& packet);
void execute(RingState& state, const pm4::DispatchIndirectMec& packet);

// draw/packets.cpp. The indirect packets have the same fields with indices as without.
void execute(RingState& state, const pm4::ClearState& packet);
void execute(RingState& state, const pm4::DrawIndexAuto& packet);
void execute(RingState& state, const pm4::DrawIndex2& packet);
void execute(RingState& state, const pm4::DrawIndirect& packet, bool indexed);
void execute(RingState& state, const pm4::DrawIndirectMulti& packet, bool indexed);

}  // namespace scoria::sim::amd
