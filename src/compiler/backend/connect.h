// The allocator's last step: copies on edges, for phis and for values that moved.
#pragma once

#include "compiler/backend/registers.h"

namespace scoria::backend {

// Of a block.
struct Boundaries {
  PerFile<std::span<const Displacement>> entry;
  PerFile<std::span<const Displacement>> exit;
};

void connect_edges(Program& program, const Liveness& liveness, const Registers& registers,
                   std::span<const Boundaries> boundaries);

}  // namespace scoria::backend
