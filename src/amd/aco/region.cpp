#include "amd/aco/region.h"

#include <algorithm>

#include "amd/aco/ordering.h"

namespace scoria::aco {
namespace {

// Kept in Instr::scratch while a region is built.
bool scc_is_live_before(const Instr& instr) { return instr.scratch != 0; }

}  // namespace

Region::Region(const Program& program, Arena& arena)
    : program_(program),
      graph_(arena),
      units_(arena),
      reordered_(arena),
      producers_(arena.array<uint32_t>(program.temp_count)) {}

void Region::build(Block& block) {
  first_stamp_ += units_.size();
  graph_.clear();
  units_.clear();
  block_ = &block;
  find_bounds();
  units_.reserve(end_ - begin_);
  for (uint32_t first = begin_; first < end_;) {
    uint32_t end = first + 1;
    while (end < end_ && scc_is_live_before(*block.instrs[end])) ++end;
    add_unit(first, end - first);
    first = end;
  }
}

void Region::find_bounds() {
  const Vec<Instr*>& instrs = block_->instrs;
  begin_ = block_->logical_begin() + 1;
  if (instrs[begin_]->opcode == backend::kEntry) ++begin_;
  end_ = block_->logical_end();
  if (opcode_of(*instrs[end_ - 1]) == Opcode::s_endpgm) --end_;

  contested_ = 0;
  bool scc_live = false;
  for (uint32_t position = instrs.size(); position-- > begin_;) {
    Instr& instr = *instrs[position];
    scc_live = reads_scc(instr) || (scc_live && !writes_scc(instr));
    instr.scratch = scc_live;
    const bool may_conflict = !instr.removable || stream_of(instr) != Stream::none;
    if (may_conflict && position < end_) contested_ |= ordering_of(instr).conflicts;
  }
  while (end_ > begin_ && scc_is_live_before(*instrs[end_])) --end_;
}

void Region::add_unit(uint32_t first, uint32_t count) {
  const std::span<Instr* const> members(block_->instrs.data() + first, count);
  backend::Ordering ordering;
  if (contested_ != 0) {
    for (const Instr* instr : members) ordering |= ordering_of(*instr);
    ordering.classes &= contested_;
  }
  const Node node = graph_.add(ordering);
  units_.resize(node);
  units_.push_back({.first = first, .count = count, .has_effect = ordering.conflicts != 0});
  for (const Instr* instr : members) {
    for (const Operand& operand : instr->operands()) {
      const Node source = operand.is_temp() ? producer(operand.temp()) : kOutside;
      if (source >= node) continue;
      graph_.depend_on(source);
      ++units_[source].reads;
      ++units_[node].sources;
    }
    for (const Definition& result : instr->definitions()) {
      if (result.is_temp()) producers_[result.id()] = first_stamp_ + node;
    }
  }
}

Region::Growth Region::growth(Node node) const {
  Growth sum;
  for (const Instr* instr : instrs(node)) {
    for (const Definition& result : instr->definitions()) {
      if (!result.is_temp() || result.kill) continue;
      const auto size = static_cast<int32_t>(program_.footprint(result.reg_class()));
      sum.in_place[result.file()] += size;
      sum.when_moved[result.file()] += size;
    }
    const std::span<const Operand> operands = instr->operands();
    for (auto operand = operands.begin(); operand != operands.end(); ++operand) {
      const auto is_same = [&](Operand other) { return other.kill && other.data == operand->data; };
      if (!operand->kill || std::any_of(operands.begin(), operand, is_same)) continue;
      const auto size = static_cast<int32_t>(program_.footprint(operand->reg_class()));
      const Node source = producer(operand->temp());
      sum.in_place[operand->file()] -= size;
      if (source == node || (source < node && units_[source].reads == 1)) {
        sum.when_moved[operand->file()] -= size;
      }
    }
  }
  return sum;
}

// The marker or `entry` before the region kills nothing.
Pressure Region::live_at_start() const {
  const Instr& before = *block_->instrs[begin_ - 1];
  return {before.demand.vector, before.demand.scalar};
}

void Region::apply(std::span<const Node> order) {
  reordered_.clear();
  reordered_.reserve(end_ - begin_);
  for (const Node node : order) reordered_.append(instrs(node));
  std::copy(reordered_.begin(), reordered_.end(), block_->instrs.begin() + begin_);
}

}  // namespace scoria::aco
