// Removes the branches, writes of exec and blocks that turned out to be needless.
//
// Needs lowered copies, since only then is it known which blocks are empty. One backward walk
// decides what goes; then the blocks that are left are numbered anew. They keep only their linear
// edges, and a taken branch may now lead backwards.
//
// The s_cbranch_execz of an if or else only saves time. It goes if running the arm with no lanes is
// harmless, and if the arm is short or, from gfx10 on, the branch has `remove_if_possible`.
#include <algorithm>

#include "amd/aco/comparisons.h"
#include "amd/aco/late_rules.h"
#include "amd/aco/passes.h"

namespace scoria::aco {
namespace {

using backend::Branch;
using isa::Property;

// In cycles. A branch that is taken costs about as much as an arm that is still short.
constexpr uint32_t kShortArm = 16;
constexpr uint32_t kNeverShort = kShortArm + 1;

// What running some code with no lanes means.
struct IdleRun {
  uint32_t cost = 0;
  uint32_t dangers = 0;

  void add(const Instr& instr, const LateRules& rules) {
    const isa::OpcodeInfo& opcode = info(instr);
    if (isa::is_valu(opcode.format)) {
      cost += rules.vector_cost;
      dangers += opcode_of(instr) == Opcode::v_writelane_b32;
    } else if (opcode.format == isa::Format::smem) {
      cost += kNeverShort;
      dangers += !instr.fields<MemoryFields>().speculatable;
    } else if (stream_of(instr) != Stream::none || opcode.format == isa::Format::ldsdir ||
               opcode.immediate == isa::Immediate::branch) {
      cost += kNeverShort;
    } else {
      cost += rules.scalar_cost;
      // A barrier, a message or an export. An early exit tests the whole wave, and so is harmless.
      dangers += instr.definition_count == 0 && has_side_effects(instr) &&
                 opcode_of(instr) != kExitUnlessScc;
    }
  }
};

bool reads_exec(const Instr& instr) {
  const auto is_exec = [](Operand operand) {
    return is_special(operand, isa::kExec) || is_special(operand, isa::kExecHi);
  };
  // The invalidations of a barrier are vector instructions, which idle lanes may skip.
  return info(instr).has(Property::reads_exec) || opcode_of(instr) == kBarrier ||
         opcode_of(instr) == kExitUnlessScc ||
         std::any_of(instr.operands().begin(), instr.operands().end(), is_exec);
}

void erase(Block& block, uint32_t position) {
  Vec<Instr*>& instrs = block.instrs;
  std::copy(instrs.begin() + position + 1, instrs.end(), instrs.begin() + position);
  instrs.pop_back();
}

class Simplifier {
 public:
  explicit Simplifier(Program& program)
      : program_(program),
        rules_(late_rules(program)),
        facts_(program.arena().array<Facts>(program.blocks.size() + 1)) {}

  void run() {
    for (uint32_t index = program_.blocks.size(); index-- > 0;) simplify(program_.blocks[index]);
    keep_reachable_blocks();
    renumber();
  }

 private:
  struct Facts {
    IdleRun to_end;            // Of this block and all after it.
    uint32_t destination = 0;  // Itself, or where it leads if it is empty.
    uint32_t new_index = 0;
    bool needs_exec = true;  // It matters which lanes are active at its start.
    bool kept = false;
  };

  void simplify(Block& block) {
    backend::Successors& successors = block.successors.scalar;
    const bool is_break = block.branch == Branch::divergent_break;
    const bool condition_dies =
        block.terminator() && block.terminator()->fields<BranchFields>().last_use;
    if (is_break) fuse_break(block);
    if (block.branch != Branch::none) {
      successors.blocks = {block.index + 1, taken_successor(block)};
      if (is_needless_branch(block)) {
        block.instrs.pop_back();
        block.branch = Branch::none;
        successors.count = 1;
      }
    }
    Facts& facts = facts_[block.index];
    facts.needs_exec = drop_unused_exec(block);
    if (condition_dies) fuse_condition(block, is_break);
    facts.to_end = facts_[block.index + 1].to_end;
    if (block.index != 0) {
      for (const Instr* instr : block.instrs) facts.to_end.add(*instr, rules_);
    }
    const bool loops_back = successors.size() == 1 && successors[0] <= block.index;
    facts.to_end.dangers += loops_back;
    facts.destination = block.index;
    if (block.instrs.empty() && successors.size() == 1) {
      facts.destination = loops_back ? successors[0] : facts_[successors[0]].destination;
    }
  }

  // With nothing to do for the leaving lanes, they are taken away in one step.
  void fuse_break(Block& block) {
    for (uint32_t position = 1; position < block.instrs.size(); ++position) {
      const Instr& save = *block.instrs[position - 1];
      if (!info(save).has(Property::writes_exec) || !sets_exec(*block.instrs[position])) continue;
      const bool inverted = opcode_of(save) == Opcode::s_andn1_saveexec_b32 ||
                            opcode_of(save) == Opcode::s_andn1_saveexec_b64;
      const Opcode opcode = inverted ? program_.for_lanes(Opcode::s_and_b32, Opcode::s_and_b64)
                                     : program_.for_lanes(Opcode::s_andn2_b32, Opcode::s_andn2_b64);
      block.instrs[position] =
          program_.make(opcode, {program_.exec()}, {program_.exec(), save.operand(0)});
      erase(block, position - 1);
      return;
    }
  }

  // A comparison whose only use is to narrow exec right away becomes v_cmpx. That of a break stands
  // in the block before. Where all lanes are active, logic on masks writes exec itself.
  void fuse_condition(Block& block, bool is_break) {
    uint32_t position = block.instrs.size();
    while (position != 0 && !sets_exec(*block.instrs[position - 1])) --position;
    if (position-- == 0) return;
    const Instr& narrow = *block.instrs[position];
    const bool is_last = position + 1 + (block.terminator() ? 1 : 0) == block.instrs.size();
    if (narrow.operand_count != 2 || !(is_break || is_last)) return;
    if (is_break && !is_special(narrow.operand(0), isa::kExec)) return;
    Vec<Instr*>& before = program_.blocks[block.index - (is_break ? 1 : 0)].instrs;
    if (is_break ? position != 0 || before.empty() : position == 0) return;
    Instr*& comparison = is_break ? before.back() : before[position - 1];

    const bool keeps_true =
        opcode_of(narrow) == program_.for_lanes(Opcode::s_and_b32, Opcode::s_and_b64);
    if (comparison->definition_count != 1 || narrow.operand(1).is_constant() ||
        code_of(comparison->definition()) != code_of(narrow.operand(1)) ||
        comparison->definition().size() != narrow.operand(1).size()) {
      return;
    }
    if (keeps_true && narrow.operand(0).is_constant() &&
        info(*comparison).format == isa::Format::sop2) {
      comparison->definition() = program_.exec();
      comparison->removable = false;
      erase(block, position);
      return;
    }
    if (Instr* fused = make_cmpx(*comparison, keeps_true)) {
      comparison = fused;
      erase(block, position);
    }
  }

  // That of gfx9 writes the mask too, and is not known to work with SDWA.
  Instr* make_cmpx(const Instr& comparison, bool keeps_true) {
    const std::optional<Opcode> opcode = comparison_into_exec(opcode_of(comparison), keeps_true);
    if (!opcode) return nullptr;
    const bool writes_mask = isa::info(*opcode, program_.gpu->generation).results[0].used();
    if (writes_mask && comparison.fields<AluFields>().sdwa) return nullptr;
    Instr* fused = program_.create(number_of(*opcode), comparison.definitions().first(writes_mask),
                                   comparison.operands());
    fused->payload = comparison.payload;
    fused->location = comparison.location;
    return fused;
  }

  bool is_needless_branch(const Block& block) const {
    const Facts& arm = facts_[block.index + 1];
    const Facts& target = facts_[taken_successor(block)];
    if (arm.destination == target.destination) return true;
    if (block.branch != Branch::divergent_if && block.branch != Branch::divergent_else) {
      return false;
    }
    const auto fields = block.terminator()->fields<BranchFields>();
    if (fields.never_remove || arm.to_end.dangers != target.to_end.dangers) return false;
    return (fields.remove_if_possible && rules_.heeds_removal_flag) ||
           arm.to_end.cost - target.to_end.cost <= kShortArm;
  }

  // Removes the writes of exec that nothing reads. Returns Facts::needs_exec.
  bool drop_unused_exec(Block& block) const {
    bool needed = false;
    for (const uint32_t successor : block.successors.scalar) needed |= facts_[successor].needs_exec;
    bool dropped = false;
    for (uint32_t position = block.instrs.size(); position-- > 0;) {
      Instr*& instr = block.instrs[position];
      if (sets_exec(*instr) && !needed) {
        instr = nullptr;
        dropped = true;
      } else if (!needed ||
                 (sets_exec(*instr) && instr->definition().size() == program_.lane_mask().size())) {
        needed = reads_exec(*instr);
      }
    }
    Vec<Instr*>& instrs = block.instrs;
    if (dropped)
      instrs.truncate(std::remove(instrs.begin(), instrs.end(), nullptr) - instrs.begin());
    return needed;
  }

  // Threads each edge through empty blocks. It takes two steps where a loop's header is empty.
  void keep_reachable_blocks() {
    facts_[0].kept = true;
    for (Block& block : program_.blocks) {
      if (!facts_[block.index].kept) continue;
      backend::Successors& successors = block.successors.scalar;
      for (uint32_t i = 0; i < successors.size(); ++i) {
        successors.blocks[i] = facts_[facts_[successors[i]].destination].destination;
        facts_[successors[i]].kept = true;
      }
    }
  }

  // Makes the first successor of a branch the next block that is kept.
  void restore_fall_through(Block& block) {
    std::array<uint32_t, 2>& successors = block.successors.scalar.blocks;
    uint32_t next = block.index + 1;
    while (next < program_.blocks.size() && !facts_[next].kept) ++next;
    if (successors[0] == next) return;
    if (successors[1] == next) {
      Instr& branch = *block.terminator();
      branch.opcode = number_of(opposite_branch(opcode_of(branch)));
      std::swap(successors[0], successors[1]);
      return;
    }
    Block& jump = program_.blocks[block.index + 1];  // It was threaded through, so it is empty.
    jump.successors.scalar.blocks[0] = std::exchange(successors[0], jump.index);
    facts_[jump.index].kept = true;
  }

  void renumber() {
    Vec<Block>& blocks = program_.blocks;
    uint32_t count = 0;
    for (Block& block : blocks) {
      if (!facts_[block.index].kept) continue;
      if (block.branch != Branch::none) restore_fall_through(block);
      facts_[block.index].new_index = count;
      Block& moved = blocks[count] = block;
      moved.index = count++;
      moved.kind = backend::BlockKind::plain;
      moved.opener = 0;
      moved.divergent = false;
      moved.predecessors.scalar.clear();
    }
    blocks.truncate(count);
    for (Block& block : blocks) {
      for (const uint32_t successor : std::exchange(block.successors.scalar, {})) {
        program_.add_edge(File::scalar, block.index, facts_[successor].new_index);
      }
    }
  }

  Program& program_;
  const LateRules& rules_;
  std::span<Facts> facts_;
};

}  // namespace

void simplify_branches(Program& program) { Simplifier(program).run(); }

}  // namespace scoria::aco
