// Drives a pass that inserts instructions for what may be pending on any path to them.
#pragma once

#include <algorithm>
#include <utility>

#include "amd/aco/ir.h"

namespace scoria::aco {

// pass.visit(block, output) writes a block anew, from what is pending at its start.
// pass.flow_into(successor) adds what that visit left pending, and returns whether any was new.
//
// A block is visited again when a back edge brings it something new, so code outside loops is
// walked once. What is pending at a start only grows, so this ends even though an inserted
// instruction may settle more than it was asked to.
template <typename Pass>
void rewrite_along_all_paths(Program& program, Pass& pass) {
  struct Rewritten {
    Vec<Instr*> instrs;
    bool stale = true;
  };
  const std::span<Rewritten> blocks =
      program.arena().array(program.blocks.size(), Rewritten{Vec<Instr*>(program.arena())});
  for (uint32_t first = 0; first < blocks.size();) {
    for (uint32_t index = std::exchange(first, blocks.size()); index < blocks.size(); ++index) {
      if (!std::exchange(blocks[index].stale, false)) continue;
      const Block& block = program.blocks[index];
      Vec<Instr*>& output = blocks[index].instrs;
      output.clear();
      output.reserve(block.instrs.size() + block.instrs.size() / 4 + 1);
      pass.visit(block, output);
      for (const uint32_t successor : block.successors.scalar) {
        if (!pass.flow_into(successor)) continue;
        blocks[successor].stale = true;
        if (successor <= index) first = std::min(first, successor);
      }
    }
  }
  for (Block& block : program.blocks) block.instrs = blocks[block.index].instrs;
}

}  // namespace scoria::aco
