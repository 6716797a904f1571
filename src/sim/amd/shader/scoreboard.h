// The memory operations of one wave that no s_waitcnt has yet proved complete. Their results are
// written at once; the scoreboard tells whether the hardware might not have written them.
#pragma once

#include <span>
#include <vector>

#include "sim/amd/shader/lanes.h"

namespace scoria::sim::amd {

// The operations of a queue complete in order, except for scalar loads. LDS operations and scalar
// loads share lgkmcnt. Samples count as vector loads, but may write their registers out of turn
// with them. An export holds the registers that it reads, and shares expcnt with parameter loads.
// A flat load that completes in any order is done only once vmcnt is zero.
enum class Queue : uint8_t {
  vector_load,
  lds,
  scalar_load,
  exports,
  parameter_load,
  unordered_flat,
  vector_sample,
  none
};

struct RegisterRange {
  isa::Code first = 0;
  uint16_t count = 0;

  bool contains(isa::Code code) const { return code >= first && code < first + count; }
};

// A range of vector registers may reach past the last one, which the count check reports.
constexpr unsigned kCodeRoom = isa::kOff + isa::kMaxImageAddresses;

void for_each_register(std::span<const RegisterRange> ranges, auto function) {
  for (const RegisterRange range : ranges) {
    for (isa::Code code = range.first; code < range.first + range.count; ++code) function(code);
  }
}

void for_each_vgpr(std::span<const RegisterRange> ranges, auto function) {
  for (const RegisterRange& range : ranges) {
    if (isa::is_vgpr(range.first)) for_each_register({&range, 1}, function);
  }
}

class Scoreboard {
 public:
  struct Operation {
    RegisterRange result;
    LaneMask lanes;
    uint64_t address;  // Of the instruction.
    Queue queue = Queue::none;
  };

  struct Conflict {
    Queue queue;
    isa::Code code;
    uint64_t address;
  };

  void reset(unsigned most_lds_operations);
  void issue(Queue queue, const Operation& operation);
  void issue_export(const std::array<isa::Code, isa::kMaxOperands>& sources, LaneMask lanes,
                    uint64_t address);
  void wait(isa::WaitCounts counts);

  bool has_busy_registers() const { return busy_registers_ != 0; }
  bool is_busy(RegisterRange range) const {
    unsigned loads = 0;
    for (unsigned index = 0; index < range.count; ++index) loads |= loads_[range.first + index];
    return loads != 0;
  }

  // An operation that may still write to these lanes, leaving aside those of the queue `ordered`.
  std::optional<Conflict> find(RegisterRange range, LaneMask lanes, Queue ordered) const;

  // LDS operations are numbered from 1.
  uint32_t lds_issued() const { return lds_issued_; }
  uint32_t lds_completed() const { return lds_issued_ - pending(Queue::lds).size(); }

 private:
  const std::vector<Operation>& pending(Queue queue) const {
    return pending_[static_cast<unsigned>(queue)];
  }
  void retire(Queue queue, size_t keep) {
    if (pending(queue).size() > keep) retire_oldest(queue, keep);
  }
  void retire_oldest(Queue queue, size_t keep);

  std::array<std::vector<Operation>, static_cast<unsigned>(Queue::vector_sample)> pending_;
  std::array<uint8_t, kCodeRoom> loads_ = {};  // How many are pending to each register.
  unsigned busy_registers_ = 0;
  uint32_t lds_issued_ = 0;
  unsigned most_lds_operations_ = 0;
};

}  // namespace scoria::sim::amd
