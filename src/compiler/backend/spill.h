#pragma once

#include "compiler/backend/liveness.h"

namespace scoria::backend {

// Brings the demand of one file down to `limit` halves, and that of its half classes to the
// target's limit for them. Returns the number of 32-bit slots used; it is free when all fits. Call
// it for scalars first if their slots take vector registers away.
//
// A value is stored once, after its definition, and constants are made again instead. A reload
// defines the same temp anew, so only spilling the other file and allocation may follow. `liveness`
// is kept up to date. Fails if a single instruction needs more than the limit.
uint32_t spill(Program& program, Liveness& liveness, File file, unsigned limit);

}  // namespace scoria::backend
