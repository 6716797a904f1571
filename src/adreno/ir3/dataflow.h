#pragma once

#include "adreno/ir3/ir.h"

namespace scoria::ir3 {

// Visits the blocks in order, and again those whose entry state has grown by a back edge.
// visit(block, reach) calls reach(index) for each block whose state it has changed.
template <typename Visit>
void visit_until_stable(Program& program, Visit&& visit) {
  const uint32_t count = program.blocks.size();
  const std::span<bool> stale = program.arena().array<bool>(count, true);
  for (uint32_t first = 0; first < count;) {
    for (uint32_t index = std::exchange(first, count); index < count; ++index) {
      if (!std::exchange(stale[index], false)) continue;
      visit(program.blocks[index], [&](uint32_t reached) {
        stale[reached] = true;
        if (reached <= index && reached < first) first = reached;
      });
    }
  }
}

}  // namespace scoria::ir3
