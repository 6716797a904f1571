#include "sim/amd/shader/scoreboard.h"

#include <algorithm>

namespace scoria::sim::amd {
namespace {

// A wave stalls rather than let a counter overflow.
constexpr size_t kMostPending = isa::WaitCounts::kMaxVm;

}  // namespace

void Scoreboard::reset(unsigned most_lds_operations) {
  most_lds_operations_ = most_lds_operations;
  wait({.vm = 0, .exp = 0, .lgkm = 0});
  lds_issued_ = 0;
}

void Scoreboard::issue(Queue queue, const Operation& operation) {
  const Queue counted = queue == Queue::vector_sample ? Queue::vector_load : queue;
  retire(counted, (queue == Queue::lds ? most_lds_operations_ : kMostPending) - 1);
  pending_[static_cast<unsigned>(counted)].emplace_back(operation).queue = queue;
  for (unsigned index = 0; index < operation.result.count; ++index)
    ++loads_[operation.result.first + index];
  busy_registers_ += operation.result.count;
  lds_issued_ += queue == Queue::lds;
}

// It takes an entry for each slot.
void Scoreboard::issue_export(const std::array<isa::Code, isa::kMaxOperands>& sources,
                              LaneMask lanes, uint64_t address) {
  retire(Queue::exports, size_t{isa::WaitCounts::kMaxExp - 1} * isa::kMaxOperands);
  for (const isa::Code code : sources)
    issue(Queue::exports, {{code, isa::is_vgpr(code)}, lanes, address});
}

void Scoreboard::wait(isa::WaitCounts counts) {
  retire(Queue::exports, size_t{counts.exp} * isa::kMaxOperands);
  retire(Queue::parameter_load, counts.exp);
  retire(Queue::vector_load, counts.vm);
  if (counts.vm == 0) retire(Queue::unordered_flat, 0);
  // At worst, all that the count leaves outstanding belongs to the one queue or to the other.
  retire(Queue::lds, counts.lgkm);
  if (counts.lgkm == 0) retire(Queue::scalar_load, 0);
}

void Scoreboard::retire_oldest(Queue queue, size_t keep) {
  std::vector<Operation>& operations = pending_[static_cast<unsigned>(queue)];
  const auto end = operations.end() - static_cast<ptrdiff_t>(keep);
  for (auto operation = operations.begin(); operation != end; ++operation) {
    for (unsigned index = 0; index < operation->result.count; ++index)
      --loads_[operation->result.first + index];
    busy_registers_ -= operation->result.count;
  }
  operations.erase(operations.begin(), end);
}

std::optional<Scoreboard::Conflict> Scoreboard::find(RegisterRange range, LaneMask lanes,
                                                     Queue ordered) const {
  for (const Queue queue : {Queue::vector_load, Queue::lds, Queue::scalar_load, Queue::exports,
                            Queue::parameter_load, Queue::unordered_flat}) {
    const bool scalar = queue == Queue::scalar_load;
    for (const Operation& operation : pending(queue)) {
      if (operation.queue == ordered && !scalar) continue;
      const RegisterRange result = operation.result;
      const isa::Code first = std::max(range.first, result.first);
      const bool overlaps =
          first < std::min(range.first + range.count, result.first + result.count);
      if (overlaps && (scalar || (operation.lanes & lanes) != 0))
        return Conflict{queue, first, operation.address};
    }
  }
  return std::nullopt;
}

}  // namespace scoria::sim::amd
