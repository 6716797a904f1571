// The passes between instruction selection and encoding. pipeline.cpp has their order, and each
// one's file says what it needs and guarantees.
#pragma once

#include "amd/aco/ir.h"
#include "compiler/backend/liveness.h"

namespace scoria::aco {

// Operand counts, kinds and classes, the constant bus, literals and scc. It applies at any stage,
// and fails with an internal error that shows the instruction.
void validate_instructions(const Program& program);

void insert_exec_masks(Program& program);
// For huge shaders only; see backend/spill.h.
void spill_long_lives(Program& program);
// Keeps in each divergent branch what the kill flags, which end with allocation, say of its
// condition.
void note_last_uses(Program& program);

void schedule(Program& program, backend::Liveness& liveness);
// A random order among those that the dependencies allow.
void shuffle(Program& program, backend::Liveness& liveness, uint32_t seed);

// How many registers of each file allocation may use.
using RegisterLimits = backend::PerFile<unsigned>;

// Returns what the spills leave of `limits`. With `few`, far less is offered than the hardware has.
RegisterLimits spill(Program& program, backend::Liveness& liveness, bool few);
void allocate_registers(Program& program, const backend::Liveness& liveness, RegisterLimits limits,
                        bool check);

void lower_pseudos(Program& program);
void simplify_branches(Program& program);
// With `after_each`, no memory instruction is left in flight.
void insert_waits(Program& program, bool after_each);
// The passes that only some generations have are in late_rules.h.

}  // namespace scoria::aco
