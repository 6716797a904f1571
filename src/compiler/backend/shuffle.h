#pragma once

#include "compiler/backend/dependencies.h"
#include "compiler/backend/ir.h"

namespace scoria::backend {

// Gives each logical block a random order among those that its dependencies allow, and returns
// their indices. The target's `region` has build(block), graph() and apply(order).
template <typename Region>
Vec<uint32_t> shuffle_blocks(Program& program, Region& region, uint32_t seed) {
  Random random(seed);
  Vec<uint32_t> changed(program.arena());
  for (Block& block : program.blocks) {
    if (!block.logical) continue;
    region.build(block);
    region.apply(region.graph().random_order(random));
    changed.push_back(block.index);
  }
  return changed;
}

}  // namespace scoria::backend
