// Finds the blocks where parked fibers rejoin the wave, and sets Block::divergent there for (jp).
// Also finds the depth of the branch stack: how many such points can be waited at together.
//
// Needs lower_branches. The wave always goes on with the fibers that are furthest behind. So fibers
// park at the later side of a divergent branch, and at the target of any branch that passes a point
// where others may be parked.
#include <algorithm>

#include "adreno/ir3/passes.h"

namespace scoria::ir3 {
namespace {

// Fibers may wait at `block` from the end of block `since`.
struct Parking {
  uint32_t block;
  uint32_t since;
};

// `open` is sorted with the nearest last. In structured code a new point lies near that end.
void park(Vec<Parking>& open, Parking added) {
  uint32_t position = open.size();
  while (position > 0 && open[position - 1].block < added.block) --position;
  if (position > 0 && open[position - 1].block == added.block) return;
  open.push_back(added);
  std::rotate(open.begin() + position, open.end() - 1, open.end());
}

void follow_branch(const Block& block, Vec<Parking>& open) {
  const uint32_t target = block.terminator() ? taken_successor(block) : block.successors.scalar[0];
  const bool divergent = block.branch == backend::Branch::divergent_if;
  if (target > block.index) {
    if (divergent || (!open.empty() && open.back().block < target))
      park(open, {target, block.index});
    return;
  }
  if (divergent) park(open, {block.index + 1, block.index});
  // Those who have left a loop wait through its later iterations.
  for (uint32_t index = open.size(); index-- > 0 && open[index].since >= target;) {
    open[index].since = target;
  }
}

}  // namespace

void find_reconvergence(Program& program) {
  Vec<Parking> open(program.arena());
  const std::span<uint32_t> opened = program.arena().array<uint32_t>(program.blocks.size());
  for (Block& block : program.blocks) {
    block.divergent = !open.empty() && open.back().block == block.index;
    if (block.divergent) ++opened[open.pop_back().since];
    if (block.successors.scalar.size() != 0) follow_branch(block, open);
  }
  uint32_t depth = 0;
  for (const Block& block : program.blocks) {
    depth = depth - block.divergent + opened[block.index];
    program.usage.branch_stack = std::max(program.usage.branch_stack, depth);
  }
}

}  // namespace scoria::ir3
