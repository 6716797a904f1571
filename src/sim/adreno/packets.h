// What each packet does, apart from those that steer the stream. Their fields have been checked.
#pragma once

#include "adreno/hw/pm4/decode.h"
#include "sim/adreno/caches.h"
#include "sim/adreno/command_processor.h"
#include "sim/adreno/register_file.h"
#include "sim/adreno/variant.h"

namespace scoria::sim::adreno {

constexpr uint32_t kGraphicsConstantVec4s = 512;  // Of one stage, and of both together.
constexpr uint32_t kColorCacheBytes = 64 << 10;   // Of each CCU.

// What CP_LOAD_STATE6 has given the stages.
struct LoadedState {
  struct OfStage {
    std::vector<uint32_t> constants;
    std::vector<uint64_t> uniform_buffers;
  };

  OfStage& of(Stage::Kind kind) { return stages[static_cast<size_t>(kind)]; }
  const OfStage& of(Stage::Kind kind) const { return stages[static_cast<size_t>(kind)]; }

  std::array<OfStage, 3> stages;
  std::vector<uint32_t> compute_shared_constants;
  std::vector<uint32_t> graphics_shared_constants;
};

// Packets that run at the next draw, and again only when the group is replaced or marked dirty.
struct DrawStateGroup {
  pm4::CpSetDrawState packet;
  bool is_due = false;
};

// The state of the ring during one submission.
struct RingState {
  RingHardware& hardware;
  Job& job;
  const Variant& variant;
  RegisterFile registers;
  Caches caches = Caches(job, hardware.gpu);
  LoadedState loaded;
  std::array<DrawStateGroup, 32> groups;
  std::optional<pm4::Marker> mode;
  bool has_chosen_thread = false;
  bool has_started_up = false;
  bool is_busy = false;  // Since the last CP_WAIT_FOR_IDLE, work has been launched.
  bool predication_enabled = false;
  bool predication_suspended = false;
  std::optional<bool> predicate_passes;

  bool is_predicated_away() const {
    if (!predication_enabled || predication_suspended) return false;
    if (!predicate_passes) job.report(Check::packet, "no predicate has been set");
    return !predicate_passes.value_or(true);
  }

  template <typename Register>
  bool is_set(uint32_t index = 0) const {
    return registers.find(registers.address_of<Register>(index)).has_value();
  }

  // Zero if it is not set, for what Turnip leaves alone where it does not use it.
  template <typename Register>
  Register if_set(uint32_t index = 0) const {
    return is_set<Register>(index) ? registers.get<Register>(index) : Register{};
  }

  template <typename Register>
  float real(uint32_t index = 0) const {
    return std::bit_cast<float>(registers.get<Register>(index).value);
  }

  void check_alignment(uint64_t address, uint32_t alignment) const {
    if (address % alignment == 0) return;
    job.report(Check::address, "the address {:#x} is not aligned to {} bytes", address, alignment);
  }

  template <typename RegisterPair>
  uint64_t address_in(uint32_t alignment) const {
    const uint64_t low = registers.get<RegisterPair>(0).value;
    const uint64_t address = uint64_t{registers.get<RegisterPair>(1).value} << 32 | low;
    check_alignment(address, alignment);
    return address;
  }

  // Zero if it is not set, for a table that a shader may do without.
  template <typename RegisterPair>
  uint64_t address_if_set() const {
    return is_set<RegisterPair>() ? address_in<RegisterPair>(1) : 0;
  }

  // A register of which another unit has a copy. Both must be set alike.
  template <typename Register, typename Copy>
  Register mirrored(uint32_t index = 0) const {
    const auto value = registers.get<Register>(index);
    if (value.word() != registers.get<Copy>(index).word()) {
      job.report(Check::reg, "{} and {} differ", registers.name_of<Register>(index),
                 registers.name_of<Copy>(index));
    }
    return value;
  }
};

// state.cpp
void set_registers(RingState& state, uint32_t address, std::span<const uint32_t> values);
// Before a dispatch, a draw or a blit.
void begin_work(RingState& state);
// Before work that writes through the CCUs, which lie in GMEM.
void check_cache_places(const RingState& state);
void execute(RingState& state, const pm4::CpLoadState6Frag& packet, std::span<const uint32_t> data);

// memory.cpp
void execute(RingState& state, const pm4::CpMemWrite& packet, std::span<const uint32_t> data);
void execute(RingState& state, const pm4::CpMemToMem& packet, std::span<const uint32_t> sources);
void execute(RingState& state, const pm4::CpMemcpy& packet);
void execute(RingState& state, const pm4::CpRegToMem& packet);
void execute(RingState& state, const pm4::CpEventWrite& packet);
void execute(RingState& state, const pm4::CpEventWriteWord& packet);
void execute(RingState& state, const pm4::CpWaitRegMem& packet);

// dispatch.cpp
void execute(RingState& state, const pm4::CpDrawPredSet& packet);
void execute(RingState& state, const pm4::CpExecCs& packet);
void execute(RingState& state, const pm4::CpExecCsIndirect& packet);

// graphics/draw.cpp. The packets have several forms.
void execute_draw(RingState& state, std::span<const uint32_t> body);
void execute_indirect_draw(RingState& state, std::span<const uint32_t> body);

// blitter.cpp
void blit(RingState& state);

}  // namespace scoria::sim::adreno
