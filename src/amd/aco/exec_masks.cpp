// Makes the wave follow its lanes: turns each kBranch into a hardware branch, and sets exec to the
// lanes that run each block.
//
// Needs the blocks as CfgBuilder made them. Adds only scalar code outside the markers, in SSA form,
// and looks at no instruction but the terminators. Each construct has one entry and one exit, so it
// ends by restoring the very mask that it saved:
//
//     if      saved = s_and_saveexec condition         loop    saved = s_mov exec
//     else    exec = s_andn2 saved, exec               break   before = s_and_saveexec condition
//     merge   exec = s_mov saved                               exec = s_andn2 before, exec
//                                                      exit    exec = s_mov saved
//
// An if, an else and a break end in s_cbranch_execz, which keeps the BranchFields of its kBranch.
// simplify_branches removes what turns out to be needless.
#include "amd/aco/passes.h"

namespace scoria::aco {
namespace {

using backend::BlockKind;
using backend::Branch;

class ExecMasks {
 public:
  explicit ExecMasks(Program& program)
      : program_(program), saved_(program.arena().array<Temp>(program.blocks.size())) {}

  void run() {
    for (Block& block : program_.blocks) {
      begin_block(block);
      if (block.branch != Branch::none) end_block(block);
    }
  }

 private:
  void begin_block(Block& block) {
    switch (block.kind) {
      case BlockKind::invert:
        prepend(block, switch_to_rest_of(saved_[block.opener]));
        break;
      case BlockKind::merge:
      case BlockKind::loop_exit:
        if (block.divergent) prepend(block, move(program_.exec(), saved_[block.opener]));
        break;
      case BlockKind::loop_header:
        if (block.divergent) {
          Block& preheader = program_.blocks[block.opener];
          preheader.instrs.push_back(move(new_mask_of(preheader), program_.exec()));
        }
        break;
      case BlockKind::break_lanes:
        prepend(block, save_and_keep_condition(block));
        break;
      default:
        break;
    }
  }

  void end_block(Block& block) {
    const Instr& branch = *block.terminator();
    const bool inverted = branch.fields<BranchFields>().inverted;
    Opcode opcode = Opcode::s_cbranch_execz;
    Instr* before = nullptr;
    if (block.branch == Branch::divergent_if) {
      before = save_and_keep_condition(block);
    } else if (block.branch == Branch::divergent_break) {
      before = switch_to_rest_of(saved_[block.index]);
    } else if (block.branch != Branch::divergent_else) {
      const bool taken_when_true = (block.branch == Branch::uniform_break) != inverted;
      opcode = taken_when_true ? Opcode::s_cbranch_scc1 : Opcode::s_cbranch_scc0;
    }
    BranchFields fields = branch.fields<BranchFields>();
    fields.inverted = false;
    Instr* terminator = program_.make(opcode);
    terminator->set_fields(fields);
    terminator->location = branch.location;
    block.instrs.pop_back();
    if (before) block.instrs.push_back(before);
    block.instrs.push_back(terminator);
  }

  Instr* save_and_keep_condition(const Block& block) {
    const Instr& branch = *block.terminator();
    const Opcode opcode =
        branch.fields<BranchFields>().inverted
            ? program_.for_lanes(Opcode::s_andn1_saveexec_b32, Opcode::s_andn1_saveexec_b64)
            : program_.for_lanes(Opcode::s_and_saveexec_b32, Opcode::s_and_saveexec_b64);
    return program_.make(opcode, {new_mask_of(block)}, {branch.operand(0)});
  }

  Instr* switch_to_rest_of(Temp lanes) {
    return program_.make(program_.for_lanes(Opcode::s_andn2_b32, Opcode::s_andn2_b64),
                         {program_.exec()}, {lanes, program_.exec()});
  }

  Instr* move(Definition to, Operand from) {
    return program_.make(program_.for_lanes(Opcode::s_mov_b32, Opcode::s_mov_b64), {to}, {from});
  }

  Temp new_mask_of(const Block& block) {
    return saved_[block.index] = program_.new_temp(program_.lane_mask());
  }

  static void prepend(Block& block, Instr* instr) { block.insert(0, {&instr, 1}); }

  Program& program_;
  std::span<Temp> saved_;  // By the block that saved the lanes.
};

}  // namespace

void insert_exec_masks(Program& program) { ExecMasks(program).run(); }

}  // namespace scoria::aco
