// Puts code on the edges of the CFGs, with new blocks for the critical ones.
#pragma once

#include "compiler/backend/ir.h"

namespace scoria::backend {

class EdgeInserter {
 public:
  explicit EdgeInserter(Program& program) : program_(program) {}

  // On the edge of `file`'s CFG from `from` to a block with phis or several predecessors.
  void insert(File file, uint32_t from, std::span<Instr* const> code);

  // Adds the new blocks, each before its successor. Returns the new index of each old block, or
  // nothing if none has changed.
  std::span<const uint32_t> finish();

 private:
  Block& edge_block(const Block& from);
  void splice(Block& edge, Block& from);

  Program& program_;
  std::span<Block*> on_taken_edge_;  // By the block that branches.
  uint32_t added_ = 0;
};

}  // namespace scoria::backend
