// Register allocation.
#pragma once

#include "compiler/backend/liveness.h"

namespace scoria::backend {

// In halves.
struct RegisterBudget {
  // Used freely: the most that keeps the occupancy which the demand allows. More is taken only if
  // the demand is higher, or to avoid rearranging the whole file.
  unsigned target;
  // At least the demand, and a multiple of the file's max_alignment. Only values that are fixed
  // there, or that prefer a register there, lie above it.
  unsigned limit;
};

// assign_registers, check_allocation if `check` is set, and resolve_pseudos. Returns for each file
// where the highest value below the limit ends; an argument of `entry` counts wherever it is.
PerFile<unsigned> allocate_registers(Program& program, const Liveness& liveness,
                                     const PerFile<RegisterBudget>& budget, bool check);

// Sets `reg` of every temp, and adds parallel copies where values move and on edges, so that each
// source of a phi arrives in the phi's register. A value that moves keeps its temp. An undef
// operand gets no register; if it is tied, the target takes the definition's. `liveness` is stale
// afterwards.
PerFile<unsigned> assign_registers(Program& program, const Liveness& liveness,
                                   const PerFile<RegisterBudget>& budget);

// Drops phis and `entry`, turns collects and splits into parallel copies, and drops what copies or
// spills undef or copies a register to itself. That leaves the markers, spills, reloads and
// parallel copies that have work to do. From here on only the class and `reg` of a temp have a
// meaning.
void resolve_pseudos(Program& program);

}  // namespace scoria::backend
