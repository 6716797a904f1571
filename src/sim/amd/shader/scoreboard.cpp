#include "sim/amd/shader/scoreboard.h"

#include <algorithm>

namespace scoria::sim::amd {
namespace {

// A wave stalls rather than let a counter overflow.
constexpr size_t kMostPending = isa::WaitCounts::kMaxVm;
static_assert(kMostPending == isa::WaitCounts::kMaxLgkm);

}  // namespace

void Scoreboard::reset() {
  wait({.vm = 0, .lgkm = 0});
  lds_issued_ = 0;
}

void Scoreboard::issue(Queue queue, const Operation& operation) {
  retire(queue, kMostPending - 1);
  pending_[static_cast<unsigned>(queue)].push_back(operation);
  for (unsigned index = 0; index < operation.result.count; ++index)
    ++loads_[operation.result.first + index];
  busy_registers_ += operation.result.count;
  lds_issued_ += queue == Queue::lds;
}

void Scoreboard::wait(isa::WaitCounts counts) {
  retire(Queue::vector_load, counts.vm);
  // At worst, all that the count leaves outstanding belongs to the one queue or to the other.
  retire(Queue::lds, counts.lgkm);
  if (counts.lgkm == 0) retire(Queue::scalar_load, 0);
}

void Scoreboard::retire(Queue queue, size_t keep) {
  std::vector<Operation>& operations = pending_[static_cast<unsigned>(queue)];
  if (operations.size() <= keep) return;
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
  for (const Queue queue : {Queue::vector_load, Queue::lds, Queue::scalar_load}) {
    const bool scalar = queue == Queue::scalar_load;
    if (queue == ordered && !scalar) continue;
    for (const Operation& operation : pending(queue)) {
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
