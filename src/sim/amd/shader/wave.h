// The state of a wave and of its workgroup.
#pragma once

#include <bitset>
#include <span>

#include "sim/amd/program.h"
#include "sim/amd/shader/core_rules.h"
#include "sim/amd/shader/helper_lanes.h"
#include "sim/amd/shader/step.h"
#include "sim/core/inspect.h"
#include "sim/core/waves.h"
#include "util/bits.h"

namespace scoria::sim {
class Job;
}

namespace scoria::sim::amd {

struct GraphicsPort;

struct Workgroup {
  // The LDS operation that last stored to a dword.
  struct Store {
    uint32_t operation = 0;
    uint32_t wave = 0;
  };

  std::array<uint32_t, 3> id = {};
  std::span<Wave> waves;
  std::vector<uint32_t> lds;
  std::vector<Store> last_stores;
  bool has_unfinished_stores = false;  // A wave has reached a barrier with LDS stores in flight.
};

struct Wave {
  enum class Status : uint8_t { running, jumping, at_barrier, ended };

  // A range that starts in the file may end past it, where the count check lets it.
  static constexpr unsigned kVgprRoom = isa::kVgprCount + isa::kMaxImageAddresses;

  std::array<Lanes, kVgprRoom> vgprs;
  std::array<LaneMask, kVgprRoom> written_lanes;
  LaneMask last_written_lanes;
  std::array<uint32_t, isa::kZero> sgprs;
  std::bitset<isa::kZero> written_sgprs;
  bool scc;
  bool scc_written;
  FloatMode mode;
  std::array<std::optional<uint32_t>, 2> flat_scratch;  // Low and high.

  Scoreboard scoreboard;
  HelperLanes helpers;
  std::unique_ptr<Hazards> hazards;  // Null where the hardware has none.
  uint32_t last_lds_store;
  uint32_t lds_issued_at_barrier;

  Status status;
  Step* step;
  uint64_t jump_address;

  unsigned size;
  unsigned index;  // In its workgroup.
  Workgroup* workgroup;
  const Program* program;
  const CoreRules* core;
  GraphicsPort* graphics;  // Null in a compute wave.
  Job* job;
  WaveOrigin origin;
  TraceState trace;

  LaneMask lane_mask(isa::Code code) const {
    return size == 32 ? sgprs[code] : sgprs[code] | uint64_t{sgprs[code + 1]} << 32;
  }
  LaneMask exec() const { return lane_mask(isa::kExec); }

  // Of an operand that is no vector register.
  uint64_t scalar(const Operand& operand) const {
    if (operand.is_constant) return operand.constant;
    if (!isa::is_scalar_register(operand.code)) return condition(operand.code);
    const uint64_t low = sgprs[operand.code];
    return operand.dwords == 1 ? low : low | uint64_t{sgprs[operand.code + 1]} << 32;
  }

  // kScc, kVccZero or kExecZero.
  bool condition(isa::Code code) const {
    if (code == isa::kScc) return scc;
    return lane_mask(code == isa::kVccZero ? isa::kVcc : isa::kExec) == 0;
  }

  // Of up to two registers.
  void set_scalar(RegisterRange range, uint64_t value) {
    if (range.first == isa::kNull) return;
    for (unsigned index = 0; index < range.count; ++index, value >>= 32) {
      sgprs[range.first + index] = low_word(value);
      written_sgprs[range.first + index] = true;
    }
  }
  void set_exec(LaneMask lanes) {
    set_scalar({isa::kExec, static_cast<uint16_t>(size / 32)}, lanes);
  }

  const Lanes& vector(unsigned code) const { return vgprs[code - isa::kFirstVgpr]; }

  // For a caller that goes on to write these lanes.
  Lanes& writable_vector(unsigned code, LaneMask lanes) {
    written_lanes[code - isa::kFirstVgpr] |= lanes;
    last_written_lanes = lanes;
    return vgprs[code - isa::kFirstVgpr];
  }
  void set_vector(unsigned code, const Lanes& values, LaneMask lanes);

  // Of up to two vector registers.
  uint64_t lane_value(RegisterRange range, unsigned lane) const {
    uint64_t value = 0;
    for (unsigned index = 0; index < range.count; ++index)
      value |= uint64_t{vector(range.first + index)[lane]} << 32 * index;
    return value;
  }
  // For an instruction that writes every active lane in turn.
  void set_lane_value(RegisterRange range, unsigned lane, uint64_t value) {
    for (unsigned index = 0; index < range.count; ++index, value >>= 32)
      writable_vector(range.first + index, exec())[lane] = low_word(value);
  }

  // A shared register has one value for lanes N and N + 32. This copies what the current
  // instruction wrote to either of them to the other.
  void mirror_shared_registers();

  void jump(uint64_t address) {
    jump_address = address;
    status = Status::jumping;
  }

  // Enters the current instruction in the scoreboard.
  void issue(Queue queue) {
    const LaneMask lanes = core->loads_disturb_inactive_lanes ? ~LaneMask{0} : exec();
    scoreboard.issue(queue, {step->results[0].range(), lanes, step->address});
  }
  // Of a memory instruction that returns nothing. No register waits for a counter of their own.
  void issue_store() {
    if (!program->gpu->can.has_store_counter) issue(Queue::vector_load);
  }

  // The wait check. Operations of the queue `ordered` are no hazard to the current instruction:
  // loads that complete before it does, or exports if it only reads.
  void check_not_in_flight(RegisterRange range, LaneMask lanes,
                           Queue ordered = Queue::exports) const;

  // The undefined check, for registers that decide where the wave goes or what it accesses.
  void check_written(RegisterRange range) const;
};

}  // namespace scoria::sim::amd
