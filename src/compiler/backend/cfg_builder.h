// Builds the blocks and both CFGs from structured control flow. Instruction selection passes the
// terminators, whose meaning is the target's. Each takes its second successor as noted:
//
//   uniform if      head -> then -> merge; taken, when false: head -> else or merge.
//   divergent if    linear: head -> then -> invert -> else -> merge; taken, when no lane is active:
//                   head -> invert, invert -> merge. Logical: head -> then, else -> merge.
//                   The invert block is not logical. Without an else arm there is none, and head
//                   skips to merge. But if there are vector phis, one logical invert block without
//                   a terminator stands for both, to hold the copies of the else lanes.
//   loop            preheader -> header ... latch -> header; the exit follows the latch.
//   uniform break   block -> next; taken, when true: block -> exit.
//   divergent break linear: block -> break_lanes -> next; taken, when no lane is left: break_lanes
//                   -> exit. Logical: block -> break_lanes -> exit, and block -> next. The
//                   terminator, and so the condition, is in break_lanes.
//
// The target's lane-mask pass adds scalar code outside the markers, in SSA on the linear CFG:
//
//   Branch::divergent_if      after logical_end: save the lanes, keep those of the condition
//   invert                    first: switch to the saved lanes that the condition left out
//   merge, if divergent       first: restore the lanes that `opener` saved
//   loop_header, if divergent at the end of `opener`: save the lanes
//   break_lanes               first: keep the leaving lanes; after logical_end: the other ones
//   loop_exit, if divergent   first: restore the lanes that `opener` saved
//
// After allocation the markers of an invert or break_lanes block mostly have nothing between them.
// The target then drops the switch of lanes, or takes the leaving lanes away in one step.
#pragma once

#include "compiler/backend/ir.h"

namespace scoria::backend {

// A source of any phi is a temp, a constant or undef, of the result's size. A scalar temp may feed
// a vector result: the builder adds the copy.
//
// After a divergent if, one source of a scalar result must be undef, and the result is garbage if
// no lane took the other arm. So a lane mask is merged with two phis, t = (then, undef) and
// e = (undef, else), and then (t & condition) | (e & ~condition).
struct IfPhi {
  Temp result;
  Operand then_source;
  Operand else_source;
};

class CfgBuilder {
 public:
  // Opens the first block.
  explicit CfgBuilder(Program& program);

  // The open block. Any call below but `append` invalidates the reference.
  Block& block() { return program_.blocks.back(); }
  void append(Instr* instr) { block().instrs.push_back(instr); }

  // kParallelCopy, kCollect, kSplit or kEntry.
  Instr* emit(PseudoOpcode opcode, std::span<const Definition> definitions,
              std::span<const Operand> operands);
  Instr* emit(PseudoOpcode opcode, std::initializer_list<Definition> definitions,
              std::initializer_list<Operand> operands) {
    return emit(opcode, std::span(definitions), std::span(operands));
  }

  void begin_if(Instr* terminator, bool divergent);
  // Leave it out if the arm is empty. The terminator is for a divergent if, and otherwise null.
  void begin_else(Instr* terminator);
  void end_if(std::span<const IfPhi> phis);

  void begin_loop();
  // A phi of the innermost loop's header, at any time before end_loop. Returns its number.
  uint32_t add_loop_phi(Temp result, Operand initial);
  // Its source on the back edge, which is undef until this is called.
  void set_loop_phi_source(uint32_t number, Operand next);
  // Stands in no if of its loop. Every loop needs one, even if it is never taken.
  void break_if(Instr* terminator, bool divergent);
  void end_loop();
  // Straight after end_loop, with a source per break. A scalar result gets the source of the break
  // through which the wave left, that is of its last lanes. So a lane mask that leaves a divergent
  // loop is gathered in a loop phi: before each break, m = (m & ~leaving) | (value & leaving).
  void add_exit_phi(Temp result, std::span<const Operand> sources);

  // Closes the last block, whose last instruction ends the shader.
  void finish();

  uint32_t location = 0;  // Given to each instruction that is emitted.

 private:
  struct If {
    uint32_t head;
    uint32_t then_end;  // 0 until begin_else.
    bool divergent;
  };
  struct Loop {
    uint32_t header;
    uint32_t first_break;
  };

  uint32_t open(BlockKind kind, uint32_t opener = 0, bool logical = true);
  uint32_t close(Branch branch = Branch::none, Instr* terminator = nullptr);
  void link(uint32_t from, uint32_t to);
  uint32_t open_invert(const If& construct, uint32_t then_end, bool logical);
  void end_divergent_if(const If& construct, std::span<const IfPhi> phis);
  void add_merge_phi(const If& construct, const IfPhi& phi);
  void add_scalar_phi(const If& construct, uint32_t after_then, const IfPhi& phi);
  void add_phi(uint32_t block, Temp result, std::span<const Operand> sources);
  void set_source(uint32_t block, Instr& phi, uint32_t index, Operand source);
  Temp copy_at_end(uint32_t block, Operand source, RegClass reg_class);

  Program& program_;
  Vec<If> ifs_;
  Vec<Loop> loops_;
  Vec<uint32_t> breaks_;
};

}  // namespace scoria::backend
