// Sets (ss) and (sy) where an instruction touches a result that may not have arrived, or overwrites
// a source that may not have been read.
//
// Needs find_reconvergence. It may set (ss) where the encoding has none: insert_delays moves that
// to a nop. A flag is never taken back, so the states of loops settle.
#include "adreno/ir3/access.h"
#include "adreno/ir3/dataflow.h"
#include "adreno/ir3/passes.h"
#include "compiler/backend/register_set.h"

namespace scoria::ir3 {
namespace {

static_assert(kUnitCount <= backend::kMaxFileSize);

class UnitSet {
 public:
  void add(Units units) {
    set_.add(units.first, units.count);
    empty_ = false;
  }
  // Returns whether anything was new.
  bool add(const UnitSet& other) {
    empty_ &= other.empty_;
    return !other.empty_ && set_.add(other.set_);
  }
  void clear() {
    if (!empty_) *this = {};
  }
  bool overlaps(Units units) const { return !empty_ && set_.overlaps(units.first, units.count); }

 private:
  backend::RegisterSet set_;
  bool empty_ = true;
};

// What may be in flight.
class Pending {
 public:
  void step(Instr& instr, Timing timing) {
    Issue issue = issue_of(instr);
    const bool drains = opcode_of(instr) == Opcode::shpe || opcode_of(instr) == Opcode::lock;
    issue.ss |= std::exchange(owes_ss_, false) || drains;
    issue.sy |= std::exchange(owes_sy_, false) || drains;
    for_each_read(instr, [&](Operand operand, unsigned) { await_result(operand, timing, issue); });
    for (const Definition& result : instr.definitions()) await_result(result, timing, issue);
    if (issue.sy) clear({kSyResults, kSySources});
    for (const Definition& result : instr.definitions()) issue.ss |= is_unread(result, timing);
    if (issue.ss) {
      clear({kSsResults, kSsSources, kSySources, kScalarFull, kScalarHalf, kScalarSources});
    }
    set_issue(instr, issue);
    if (timing != Timing::slots) start(instr, timing);
  }

  void await_prefetches(const Program& program) {
    if (program.prefetched_count == 0) return;
    sets_[kSyResults].add(
        {position_of(program.first_prefetched), position_of(program.prefetched_count)});
  }

  // Returns whether anything was new.
  bool add(const Pending& other) {
    bool grew = (other.owes_ss_ && !owes_ss_) || (other.owes_sy_ && !owes_sy_);
    owes_ss_ |= other.owes_ss_;
    owes_sy_ |= other.owes_sy_;
    for (unsigned kind = 0; kind < kKindCount; ++kind) grew |= sets_[kind].add(other.sets_[kind]);
    return grew;
  }

 private:
  enum Kind : uint8_t {
    kSsResults,
    kSyResults,
    kSsSources,
    kSySources,  // Either flag shows that these have been read.
    kScalarFull,
    kScalarHalf,
    kScalarSources,
    kKindCount,
  };

  void clear(std::initializer_list<Kind> kinds) {
    for (const Kind kind : kinds) sets_[kind].clear();
  }

  void await_result(Operand operand, Timing timing, Issue& issue) const {
    const Units units = units_of(operand);
    if (sets_[kSyResults].overlaps(units)) issue.sy = true;
    if (sets_[kSsResults].overlaps(units)) issue.ss = true;
    if (!is_shared(operand)) return;
    const bool scalar = timing == Timing::scalar;
    if ((!scalar || is_half(operand)) && sets_[kScalarFull].overlaps(units)) issue.ss = true;
    if ((!scalar || !is_half(operand)) && sets_[kScalarHalf].overlaps(units)) issue.ss = true;
  }

  // The scalar ALU keeps its own order.
  bool is_unread(Definition result, Timing timing) const {
    const Units units = units_of(result);
    return sets_[kSsSources].overlaps(units) || sets_[kSySources].overlaps(units) ||
           (timing != Timing::scalar && sets_[kScalarSources].overlaps(units));
  }

  void start(const Instr& instr, Timing timing) {
    const Opcode opcode = opcode_of(instr);
    // What follows these must have the flags, whatever it touches.
    owes_sy_ = opcode == Opcode::bar || opcode == Opcode::fence || opcode == Opcode::ccinv;
    owes_ss_ = owes_sy_ || opcode == Opcode::resinfo_b || opcode == Opcode::predt;
    if (timing == Timing::none) return;

    Kind results = timing == Timing::sy ? kSyResults : kSsResults;
    Kind sources = timing == Timing::sy ? kSySources : kSsSources;
    if (timing == Timing::scalar) {
      results = is_half(instr.definition()) ? kScalarHalf : kScalarFull;
      sources = kScalarSources;
    }
    if (info(instr).has(isa::Property::writes_constants)) sets_[results].add({kConstantsUnit, 1});
    for (const Definition& result : instr.definitions()) {
      sets_[results].add(units_of(result));
      if (timing == Timing::sy && is_shared(result)) {
        sets_[kSsResults].add(units_of(result));
        sources = kSsSources;
      }
    }
    for_each_read(instr, [&](Operand operand, unsigned) { sets_[sources].add(units_of(operand)); });
  }

  std::array<UnitSet, kKindCount> sets_;
  bool owes_ss_ = false;
  bool owes_sy_ = false;
};

void sync_everything(Program& program) {
  for (const Block& block : program.blocks) {
    for (Instr* instr : block.instrs) {
      Issue issue = issue_of(*instr);
      issue.ss = issue.sy = true;
      set_issue(*instr, issue);
    }
  }
}

}  // namespace

void insert_syncs(Program& program, bool always) {
  if (always) return sync_everything(program);
  const std::span<Pending> at_entry = program.arena().array<Pending>(program.blocks.size());
  at_entry[0].await_prefetches(program);
  visit_until_stable(program, [&](const Block& block, auto&& reach) {
    Pending pending = at_entry[block.index];
    for (Instr* instr : block.instrs) pending.step(*instr, timing_of(*program.gpu, *instr));
    const auto flow_to = [&](uint32_t index) {
      if (at_entry[index].add(pending)) reach(index);
    };
    for (const uint32_t successor : block.successors.scalar) flow_to(successor);
    // After a jump, the wave goes on with the fibers that are parked behind it.
    const uint32_t next = block.index + 1;
    if (next < program.blocks.size() && program.blocks[next].divergent) flow_to(next);
  });
}

}  // namespace scoria::ir3
