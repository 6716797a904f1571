#include "adreno/ir3/region.h"

#include "adreno/ir3/ordering.h"

namespace scoria::ir3 {

Region::Region(const Program& program, Arena& arena)
    : gpu_(*program.gpu),
      allocated_(program.allocated),
      graph_(arena),
      instrs_(arena),
      delays_(arena),
      orderings_(arena),
      producers_(arena.array<uint32_t>(allocated_ ? 0 : program.temp_count)),
      units_(arena.array<Unit>(kUnitCount)),
      reads_(arena, 1) {}

void Region::build(Block& block) {
  first_stamp_ += instrs_.size();
  graph_.clear();
  instrs_.clear();
  delays_.clear();
  orderings_.clear();
  block_ = &block;
  find_bounds();

  // A class that nothing here conflicts with needs no edges, and most blocks have few conflicts.
  backend::ClassMask contested = 0;
  orderings_.reserve(end_ - begin_);
  for (uint32_t position = begin_; position < end_; ++position) {
    contested |= orderings_.push_back(ordering_of(*block.instrs[position])).conflicts;
  }
  reserve(end_ - begin_);
  for (uint32_t position = begin_; position < end_; ++position) {
    const backend::Ordering ordering = orderings_[position - begin_];
    add(*block.instrs[position], {ordering.classes & contested, ordering.conflicts});
  }
}

// Growing would leave copies behind, while room that stays unused is never touched.
void Region::reserve(size_t count) {
  const size_t edges = count * (allocated_ ? 5 : 3);
  instrs_.reserve(count + count / 8);
  graph_.reserve(count + count / 8, edges);
  delays_.reserve(edges);
  if (allocated_) reads_.reserve(reads_.size() + edges);
}

void Region::find_bounds() {
  const Vec<Instr*>& instrs = block_->instrs;
  begin_ = block_->logical_begin() + 1;
  if (instrs[begin_]->opcode == backend::kEntry) ++begin_;
  end_ = block_->logical_end();
  if (opcode_of(*instrs[end_ - 1]) == Opcode::end) --end_;
}

void Region::add(Instr& instr, backend::Ordering ordering) {
  const Node node = graph_.add(ordering);
  if (ordering.classes != 0 || ordering.conflicts != 0) {
    instrs_.resize(node);
    delays_.resize(graph_.edge_count(), kOrderOnly);
  }
  instrs_.push_back(&instr);
  const uint32_t stamp = first_stamp_ + node;
  for_each_read(instr, [&](Operand operand, unsigned slot) {
    if (operand.is_temp() && !allocated_) {
      const unsigned delay =
          instr.is_pseudo() ? gpu_.delays.alu : delay_slots(gpu_, instr, operand, slot, true);
      depend_on(producers_[operand.id()], static_cast<int>(delay));
    } else if (!is_constant_file(operand)) {
      read_units(instr, operand, slot, stamp);
    }
  });
  for (const Definition& result : instr.definitions()) {
    if (result.is_temp() && !allocated_) {
      producers_[result.id()] = stamp;
    } else if (!result.is_undef()) {
      write_units(result, stamp);
    }
  }
}

void Region::depend_on(uint32_t stamp, int delay) {
  if (stamp < first_stamp_) return;
  graph_.depend_on(stamp - first_stamp_);
  delays_.push_back(static_cast<int16_t>(delay));
}

void Region::read_units(const Instr& instr, Operand operand, unsigned slot, uint32_t stamp) {
  const Units units = units_of(operand);
  uint32_t last_writer = 0;
  for (Unit& unit : units_.subspan(units.first, units.count)) {
    if (std::exchange(last_writer, unit.writer) != unit.writer) {
      const unsigned delay = delay_slots(gpu_, instr, operand, slot, unit.half == is_half(operand));
      depend_on(unit.writer, static_cast<int>(delay));
    }
    reads_.push_back({stamp, unit.newest_read});
    unit.newest_read = reads_.size() - 1;
  }
}

void Region::write_units(Definition result, uint32_t stamp) {
  const Units units = units_of(result);
  uint32_t last = stamp;  // Both halves of a register mostly have the same history.
  const auto follow = [&](uint32_t earlier) {
    if (std::exchange(last, earlier) != earlier && earlier != stamp) depend_on(earlier, kOrderOnly);
  };
  for (Unit& unit : units_.subspan(units.first, units.count)) {
    if (unit.newest_read == 0) follow(unit.writer);
    for (uint32_t read = unit.newest_read; read != 0; read = reads_[read].previous) {
      follow(reads_[read].stamp);
    }
    unit = {.writer = stamp, .half = is_half(result)};
  }
}

void Region::apply(std::span<const Node> order) {
  uint32_t position = begin_;
  for (const Node node : order) {
    if (instrs_[node]) block_->instrs[position++] = instrs_[node];
  }
}

}  // namespace scoria::ir3
