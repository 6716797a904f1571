// Liveness and register demand, each file on its own CFG.
#pragma once

#include <algorithm>

#include "compiler/backend/ir.h"

namespace scoria::backend {

// The footprints of some values of one file, in halves.
struct Demand {
  int32_t all = 0;
  int32_t half = 0;  // The part of `all` that is in half classes.

  void add(const Program& program, RegClass reg_class, int32_t count = 1) {
    const int32_t size = static_cast<int32_t>(program.footprint(reg_class)) * count;
    all += size;
    half += reg_class.is_half() ? size : 0;
  }
  void raise_to(Demand other) { *this = {std::max(all, other.all), std::max(half, other.half)}; }
  bool within(Demand limit) const { return all <= limit.all && half <= limit.half; }
  Demand operator+(Demand other) const { return {all + other.all, half + other.half}; }
  Demand operator-(Demand other) const { return {all - other.all, half - other.half}; }
};

struct BlockLiveness {
  PerFile<std::span<Temp>> live_in;  // Without the block's own phis.
  PerFile<Demand> demand;            // The most at any point.
};

struct Liveness {
  std::span<BlockLiveness> blocks;
  PerFile<Demand> demand;
};

// Needs SSA form, so it cannot follow spilling. In one backward walk it removes the removable
// instructions whose definitions are unused, and sets Instr::demand and the kill flags; a temp that
// is read twice by its last user has the flag on both operands. Operands of phis get none.
//
// A scheduler that reorders within blocks calls it again, or update_liveness.
Liveness compute_liveness(Program& program);

// Brings kill flags and demand up to date in blocks whose instructions were reordered.
void update_liveness(Program& program, Liveness& liveness, std::span<const uint32_t> blocks);

// For the spiller, which leaves SSA form: computes all but the live_in of loop headers afresh.
// Those must hold at least what is live, and nothing that is undefined on the back edge.
void recompute_liveness(Program& program, Liveness& liveness);

// Whether a definition takes over the register of the dying operand that it is tied to.
inline bool takes_over(const Instr& instr, const Definition& definition) {
  return definition.is_tied() && instr.operand(definition.operand_index()).kill;
}

// Whether the definitions must keep clear of the operands that die: an early clobber or a tie.
inline bool keeps_operands(const Instr& instr) {
  for (const Definition& definition : instr.definitions()) {
    if (definition.early_clobber || definition.is_tied()) return true;
  }
  return false;
}

}  // namespace scoria::backend
