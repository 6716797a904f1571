#pragma once

#include "compiler/backend/liveness.h"

namespace scoria::backend {

struct Crowding {
  unsigned crowd = 2 * kMaxFileSize;  // A block that more halves may live into is crowded.
  unsigned blocks_per_read = 8;
  unsigned fewest_blocks = 256;  // A smaller program is left alone.
};

// Before compute_liveness, so that it stays linear: a value that lives through a crowded block and
// is seldom read is stored after its definition, and each operand in another block gets a reload of
// its own. Keeps SSA form, and returns the number of slots, which `spill` must leave alone.
uint32_t spill_long_lives(Program& program, File file, Crowding crowding = {});

// Brings the demand of one file down to `limit` halves, and that of its half classes to the
// target's limit for them. Returns the end of the 32-bit slots used; it is free when all fits. Call
// it for scalars first if their slots take vector registers away.
//
// A value is stored once, after its definition, and constants are made again instead. A reload
// defines the same temp anew, so only spilling the other file and allocation may follow. `liveness`
// is kept up to date. Fails if a single instruction needs more than the limit.
uint32_t spill(Program& program, Liveness& liveness, File file, unsigned limit,
               uint32_t first_slot = 0);

}  // namespace scoria::backend
