// Puts idle slots between the vector ALU's writes and their readers, along every path. They are
// folded into the instruction before as (nopN) where they fit. Also sets (jp), and gives (ss) a nop
// where the instruction has no room for it.
//
// Needs insert_syncs. The slots before an instruction only ever grow, so the states of loops
// settle.
#include <algorithm>

#include "adreno/ir3/access.h"
#include "adreno/ir3/dataflow.h"
#include "adreno/ir3/passes.h"

namespace scoria::ir3 {
namespace {

constexpr unsigned kMostFoldedNops = 3;
constexpr unsigned kLongestNop = 6;

// Within one pass, Instr::scratch holds the idle slots before the instruction.
uint8_t& idle_slots(Instr& instr) { return instr.scratch; }

// Barriers and fences have a bit for (ss), but Turnip sets it only on `lock`.
bool needs_carrier(const Instr& instr) {
  return issue_of(instr).ss && info(instr).format >= isa::Format::texture &&
         opcode_of(instr) != Opcode::lock;
}

struct Write {
  Units units;
  bool half;
  int32_t slot;  // The first after the write, counted from the start of the block.
};

// The writes that are recent enough to matter.
class Recent {
 public:
  explicit Recent(const Program& program) : gpu_(*program.gpu), writes_(program.arena()) {}

  void enter(std::span<const Write> writes) {
    writes_.clear();
    writes_.append(writes);
    std::sort(writes_.begin(), writes_.end(),
              [](const Write& a, const Write& b) { return a.slot < b.slot; });
    now_ = 0;
    oldest_ = 0;
  }

  void step(Instr& instr) {
    idle_slots(instr) = std::max<int32_t>(idle_slots(instr), slots_missing(instr));
    now_ += idle_slots(instr);
    const Issue issue = issue_of(instr);
    if (timing_of(gpu_, instr) == Timing::slots) {
      // swz and sct write one result in each cycle.
      int32_t slot = ++now_;
      for (const Definition& result : instr.definitions()) {
        writes_.push_back({units_of(result), is_half(result), slot++});
      }
      now_ += issue.nops;
    } else if (opcode_of(instr) == Opcode::nop) {
      now_ += 1 + issue.repeat;
    }
    while (oldest_ < writes_.size() && is_stale(writes_[oldest_])) ++oldest_;
  }

  // Returns whether anything was new to the next block.
  bool pass_on(Vec<Write>& entry) const {
    bool grew = false;
    for (Write write : live()) {
      if (is_stale(write)) continue;
      write.slot -= now_;
      Write* same = std::find_if(entry.begin(), entry.end(), [&](const Write& other) {
        return other.units == write.units && other.half == write.half;
      });
      if (same != entry.end() && same->slot >= write.slot) continue;
      (same == entry.end() ? entry.push_back(write) : *same) = write;
      grew = true;
    }
    return grew;
  }

 private:
  std::span<const Write> live() const { return {writes_.begin() + oldest_, writes_.end()}; }
  bool is_stale(const Write& write) const {
    return write.slot + int32_t{gpu_.delays.other} <= now_;
  }

  int32_t slots_missing(const Instr& instr) const {
    int32_t missing = 0;
    for_each_read(instr, [&](Operand operand, unsigned slot) {
      const Units units = units_of(operand);
      for (const Write& write : live()) {
        if (!write.units.overlaps(units)) continue;
        const unsigned delay =
            delay_slots(gpu_, instr, operand, slot, write.half == is_half(operand));
        missing = std::max(missing, write.slot + static_cast<int32_t>(delay) - now_);
      }
    });
    return missing;
  }

  const adreno::Gpu& gpu_;
  Vec<Write> writes_;
  uint32_t oldest_ = 0;
  int32_t now_ = 0;
};

// Returns how many of the slots `previous` has taken.
unsigned fold_into(const adreno::Gpu& gpu, Instr& previous, unsigned slots) {
  const isa::Category category = info(previous).category();
  if (category != isa::Category::alu && category != isa::Category::ternary) return 0;
  if (timing_of(gpu, previous) != Timing::slots) return 0;
  Issue issue = issue_of(previous);
  const unsigned folded = std::min(slots, kMostFoldedNops - issue.nops);
  issue.nops += folded;
  set_issue(previous, issue);
  return folded;
}

void make_nops(Program& program, Block& block) {
  Vec<Instr*> code(program.arena());
  code.reserve(block.instrs.size() + block.instrs.size() / 4 + 1);
  for (Instr* instr : block.instrs) {
    unsigned slots = idle_slots(*instr);
    const bool carries = needs_carrier(*instr);
    if (slots > carries && !code.empty())
      slots -= fold_into(*program.gpu, *code.back(), slots - carries);
    while (slots != 0) {
      const unsigned length = std::min(slots, kLongestNop);
      Instr* nop = code.push_back(program.make(Opcode::nop));
      set_issue(*nop, {.ss = carries, .repeat = static_cast<uint8_t>(length - 1)});
      slots -= length;
    }
    if (carries) {
      Issue issue = issue_of(*instr);
      issue.ss = false;
      set_issue(*instr, issue);
    }
    code.push_back(instr);
  }
  Issue first = issue_of(*code[0]);
  first.jp |= block.divergent;
  set_issue(*code[0], first);
  block.instrs = code;
}

}  // namespace

void insert_delays(Program& program, bool always) {
  for (const Block& block : program.blocks) {
    for (Instr* instr : block.instrs) {
      idle_slots(*instr) = always ? program.gpu->delays.other : needs_carrier(*instr);
    }
  }
  Arena& arena = program.arena();
  const std::span<Vec<Write>> at_entry = arena.array(program.blocks.size(), Vec<Write>(arena));
  Recent recent(program);
  visit_until_stable(program, [&](const Block& block, auto&& reach) {
    recent.enter(at_entry[block.index]);
    for (Instr* instr : block.instrs) recent.step(*instr);
    for (const uint32_t successor : block.successors.scalar) {
      if (recent.pass_on(at_entry[successor])) reach(successor);
    }
  });
  for (Block& block : program.blocks) make_nops(program, block);
}

}  // namespace scoria::ir3
