// The passes between instruction selection and encoding. pipeline.cpp has their order, and each
// one's file says what it needs and guarantees.
#pragma once

#include "adreno/ir3/ir.h"
#include "compiler/backend/liveness.h"

namespace scoria::ir3 {

// Operand counts, kinds and widths, and the live ranges that ir.h allows. It applies at any stage,
// and fails with an internal error that shows the instruction.
void validate_instructions(const Program& program);

// How many full registers of each file allocation may use.
struct RegisterLimits {
  backend::PerFile<unsigned> most;
  unsigned wanted;  // Of the vector file: the scheduler may raise the demand to this.
};

// Without a scalar ALU, shared registers trade places through this one.
constexpr unsigned kSwapRegister = isa::kSharedCount - 1;

// With `few`, far less is offered than the hardware has.
RegisterLimits choose_limits(const Program& program, const backend::Liveness& liveness, bool few);

void schedule(Program& program, backend::Liveness& liveness, const RegisterLimits& limits);
// A random order among those that the dependencies allow.
void shuffle(Program& program, backend::Liveness& liveness, uint32_t seed);

// Takes the registers that spill code needs off `limits`.
void spill(Program& program, backend::Liveness& liveness, RegisterLimits& limits);
void allocate_registers(Program& program, const backend::Liveness& liveness,
                        const RegisterLimits& limits, bool check);

// The first register of each operand of `end`.
std::span<const uint8_t> locate_outputs(Program& program);

// Returns the blocks that got new instructions.
std::span<const uint32_t> lower_pseudos(Program& program);

// Like the two above, after lower_pseudos.
void reschedule(Program& program, std::span<const uint32_t> blocks);
void reshuffle(Program& program, uint32_t seed);

void lower_branches(Program& program);
void find_reconvergence(Program& program);
// Settles Program::wave_size, once registers and the branch stack are known.
void choose_wave_size(Program& program);

// With `always`, each instruction waits for all before it.
void insert_syncs(Program& program, bool always);
// With `always`, the longest delay precedes each instruction.
void insert_delays(Program& program, bool always);
// Sets (ei) and (eq), and repeats the instructions that the hardware needs more than once. It comes
// last, as such repeats do not wait for each other.
void finish_graphics_stage(Program& program);

}  // namespace scoria::ir3
