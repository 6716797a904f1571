#include "adreno/ir3/pressure.h"

#include <algorithm>

namespace scoria::ir3 {

Pressure::Pressure(const Program& program, Arena& arena, Halves limit)
    : limit_(limit),
      reads_left_(arena.array<int32_t>(program.temp_count)),
      demand_(arena),
      peaks_(arena) {}

void Pressure::start(const Region& region) {
  demand_.clear();
  demand_.resize(region.graph().size());
  peaks_.clear();
  shared_ = 0;
  for (Node node = demand_.size(); node-- > 0;) {
    const Instr* instr = region.instr(node);
    if (!instr) continue;
    demand_[node] = instr->demand.vector;
    for (const Operand& operand : instr->operands()) {
      if (!operand.is_temp()) continue;
      int32_t& reads = reads_left_[operand.id()];
      if (operand.kill || reads > 0) reads = std::max(reads, 0) + 1;
    }
  }
}

Pressure::Halves Pressure::take(const Instr& instr) {
  Halves growth = {};
  for (const Operand& operand : instr.operands()) {
    if (operand.is_temp() && --reads_left_[operand.id()] == 0) {
      growth[operand.file()] -= static_cast<int32_t>(operand.size());
    }
  }
  for (const Definition& result : instr.definitions()) {
    if (result.is_temp() && !result.kill) {
      growth[result.file()] += static_cast<int32_t>(result.size());
    }
  }
  return growth;
}

void Pressure::put_back(const Instr& instr) {
  for (const Operand& operand : instr.operands()) {
    if (operand.is_temp()) ++reads_left_[operand.id()];
  }
}

int32_t Pressure::peak_before(Node node, Node cursor) {
  while (peaks_.size() < node - cursor) {
    const int32_t next = demand_[cursor + peaks_.size()];
    peaks_.push_back(peaks_.empty() ? next : std::max(peaks_.back(), next));
  }
  return peaks_[node - cursor - 1];
}

bool Pressure::allows(const Instr& instr, Node node, Node cursor) {
  if (node == cursor) return true;
  const Halves growth = take(instr);
  put_back(instr);
  return (growth.scalar <= 0 || shared_ + growth.scalar <= limit_.scalar) &&
         (growth.vector <= 0 || peak_before(node, cursor) + growth.vector <= limit_.vector);
}

void Pressure::place(const Instr* instr, Node node, Node cursor) {
  constexpr int32_t kPlaced = INT32_MIN / 2;
  const Halves growth = instr ? take(*instr) : Halves{};
  shared_ += growth.scalar;
  if (growth.vector != 0) {
    for (Node passed = cursor; passed < node; ++passed) demand_[passed] += growth.vector;
  }
  demand_[node] = kPlaced;
  peaks_.clear();
}

}  // namespace scoria::ir3
