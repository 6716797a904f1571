// Makes the wave follow its lanes: turns each kBranch into a hardware branch, and sets exec to the
// lanes that run each block.
//
// Needs the blocks as CfgBuilder made them. Adds only scalar code outside the markers, in SSA form,
// and, but for a pixel shader, looks only at the terminators. Each construct has one entry and one
// exit, so it ends by restoring the very mask that it saved:
//
//     if      saved = s_and_saveexec condition         loop    saved = s_mov exec
//     else    exec = s_andn2 saved, exec               break   before = s_and_saveexec condition
//     merge   exec = s_mov saved                               exec = s_andn2 before, exec
//                                                      exit    exec = s_mov saved
//
// Nothing is saved that an earlier construct has saved, nor the full mask at the top level.
// An if, an else and a break end in s_cbranch_execz, which keeps the BranchFields of its kBranch.
// simplify_branches removes what turns out to be needless.
//
// pixel_masks.cpp first lowers what a pixel shader does to its lanes. Where lanes may have been
// killed since a mask was saved, only the survivors of it return. All of a loop's lanes may die: a
// divergent break then finds none left, and a uniform one is made to look.
#include <utility>

#include "amd/aco/passes.h"
#include "amd/aco/pixel_masks.h"
#include "compiler/backend/text_checks.h"

namespace scoria::aco {
namespace {

using backend::BlockKind;
using backend::Branch;

bool is_divergent(Branch branch) {
  return branch == Branch::divergent_if || branch == Branch::divergent_else ||
         branch == Branch::divergent_break;
}

class ExecMasks {
 public:
  explicit ExecMasks(Program& program)
      : program_(program),
        pixels_(lower_pixel_masks(program)),
        lanes_(program.arena().array<Operand>(program.blocks.size())) {}

  void run() {
    // The hardware leaves it to an NGG shader which of its lanes have work.
    if (program_.is_ngg()) prepend(program_.blocks[0], move(program_.exec(), all_lanes()));
    for (Block& block : program_.blocks) {
      begin_block(block);
      if (pixels_.changes_lanes(block.index, block.index)) lanes_[block.index] = Operand();
      if (block.branch != Branch::none) end_block(block);
    }
  }

 private:
  void begin_block(Block& block) {
    Operand& lanes = lanes_[block.index];
    switch (block.kind) {
      case BlockKind::invert:
        if (is_thinned(block)) prepend(block, keep_survivors(block, program_.exec()));
        prepend(block, without(lanes_[block.opener], program_.exec()));
        break;
      case BlockKind::merge:
      case BlockKind::loop_exit:
        if (is_thinned(block)) {
          if (block.divergent) prepend(block, keep_survivors(block, lanes_[block.opener]));
        } else {
          lanes = lanes_[block.opener];
          if (block.divergent) prepend(block, move(program_.exec(), lanes));
        }
        break;
      case BlockKind::loop_header:
        if (!block.divergent) {
          if (!pixels_.changes_lanes(block.index, block.latch())) lanes = lanes_[block.opener];
        } else if (lanes_[block.opener].is_undef()) {
          Block& preheader = program_.blocks[block.opener];
          preheader.instrs.push_back(move(new_mask_of(preheader), program_.exec()));
        }
        break;
      case BlockKind::break_lanes:
        prepend(block, keep_condition(block));
        break;
      default:
        lanes = inherited_lanes(block);
    }
  }

  // Whether lanes are killed between a block and its opener.
  bool is_thinned(const Block& block) const {
    return pixels_.changes_lanes(block.opener + 1, block.index - 1);
  }

  Instr* keep_survivors(const Block& block, Operand lanes) {
    return program_.make(program_.for_lanes(Opcode::s_and_b32, Opcode::s_and_b64),
                         {program_.exec()}, {lanes, pixels_.survivors(block.opener)});
  }

  Operand all_lanes() const { return Operand::constant(~0U, program_.lane_mask()); }

  Operand inherited_lanes(const Block& block) const {
    if (block.index == 0) {
      const bool all_waves_are_full = program_.stage == HardwareStage::compute &&
                                      program_.workgroup_invocations % program_.wave_size == 0;
      return all_waves_are_full || program_.is_ngg() ? all_lanes() : Operand();
    }
    const Block& before = program_.blocks[block.predecessors.scalar[0]];
    return is_divergent(before.branch) ? Operand() : lanes_[before.index];
  }

  void end_block(Block& block) {
    const Instr& branch = *block.terminator();
    BranchFields fields = branch.fields<BranchFields>();
    bool inverted = std::exchange(fields.inverted, false);
    Opcode opcode = Opcode::s_cbranch_execz;
    if (block.branch == Branch::divergent_if) {
      append(block, keep_condition(block));
    } else if (block.branch == Branch::divergent_break) {
      append(block, without(lanes_[block.index], program_.exec()));
    } else if (block.branch != Branch::divergent_else) {
      if (block.branch == Branch::uniform_break && pixels_.may_be_empty(block.index)) {
        test_staying_lanes(block, std::exchange(inverted, true));
      }
      const bool taken_when_true = (block.branch == Branch::uniform_break) != inverted;
      opcode = taken_when_true ? Opcode::s_cbranch_scc1 : Opcode::s_cbranch_scc0;
    }
    Instr* terminator = program_.make(opcode);
    terminator->set_fields(fields);
    terminator->location = branch.location;
    block.instrs.back() = terminator;
  }

  // Sets scc if some lane is active and the loop goes on.
  void test_staying_lanes(Block& block, bool stays_if_set) {
    const Operand none = Operand::constant(0, program_.lane_mask());
    const Temp staying = program_.new_temp(program_.lane_mask());
    append(block,
           program_.make(
               program_.for_lanes(Opcode::s_cselect_b32, Opcode::s_cselect_b64), {staying},
               {stays_if_set ? program_.exec() : none, stays_if_set ? none : program_.exec()}));
    Instr* test = program_.make(program_.for_lanes(Opcode::s_cmp_lg_u32, Opcode::s_cmp_lg_u64), {},
                                {staying, none});
    test->removable = false;
    append(block, test);
  }

  // Also saves the block's lanes, unless they are known.
  Instr* keep_condition(const Block& block) {
    const Operand condition = block.terminator()->operand(0);
    const bool inverted = block.terminator()->fields<BranchFields>().inverted;
    if (lanes_[block.index].is_undef()) {
      const Opcode opcode =
          inverted ? program_.for_lanes(Opcode::s_andn1_saveexec_b32, Opcode::s_andn1_saveexec_b64)
                   : program_.for_lanes(Opcode::s_and_saveexec_b32, Opcode::s_and_saveexec_b64);
      return program_.make(opcode, {new_mask_of(block)}, {condition});
    }
    // Not reading exec may spare the instruction that restored it.
    const Operand lanes = lanes_[block.index];
    if (inverted) return without(lanes, condition);
    return program_.make(program_.for_lanes(Opcode::s_and_b32, Opcode::s_and_b64),
                         {program_.exec()}, {lanes, condition});
  }

  Instr* without(Operand lanes, Operand removed) {
    return program_.make(program_.for_lanes(Opcode::s_andn2_b32, Opcode::s_andn2_b64),
                         {program_.exec()}, {lanes, removed});
  }

  Instr* move(Definition to, Operand from) {
    return program_.make(program_.for_lanes(Opcode::s_mov_b32, Opcode::s_mov_b64), {to}, {from});
  }

  Operand new_mask_of(const Block& block) {
    return lanes_[block.index] = program_.new_temp(program_.lane_mask());
  }

  static void prepend(Block& block, Instr* instr) { block.insert(0, {&instr, 1}); }
  static void append(Block& block, Instr* instr) {
    block.insert(block.instrs.size() - 1, {&instr, 1});
  }

  Program& program_;
  PixelMasks pixels_;
  // For each block, a temp or constant that holds the lanes before its branch, or undef.
  std::span<Operand> lanes_;
};

}  // namespace

void insert_exec_masks(Program& program) {
  for (const Block& block : program.blocks) {
    backend::require_of_text(!block.terminator() || opcode_of(*block.terminator()) == kBranch,
                             block, "before the pass `exec_masks`, its terminator is `branch`");
  }
  ExecMasks(program).run();
}

void note_last_uses(Program& program) {
  for (Block& block : program.blocks) {
    if (block.branch != Branch::divergent_if && block.branch != Branch::divergent_break) continue;
    const Instr& narrow =
        *block.instrs[block.branch == Branch::divergent_if ? block.instrs.size() - 2 : 0];
    if (narrow.is_pseudo()) continue;  // A spill or a reload stands between.
    auto fields = block.terminator()->fields<BranchFields>();
    fields.last_use = narrow.operands().back().kill;
    block.terminator()->set_fields(fields);
  }
}

}  // namespace scoria::aco
