// Sets the limits for the shared spiller and allocator, and records what they used.
//
// A whole workgroup must be resident at once, or its barriers would never open. That is the limit
// of the VGPRs. Below it, allocation aims at the occupancy that the demand allows.
#include <algorithm>

#include "amd/aco/occupancy.h"
#include "amd/aco/passes.h"
#include "compiler/backend/allocate.h"
#include "compiler/backend/spill.h"
#include "util/error.h"

namespace scoria::aco {
namespace {

// Just enough for the widest instructions.
constexpr RegisterLimits kFewRegisters = {.vector = 12, .scalar = 24};

unsigned words_of(unsigned halves) { return div_round_up(halves, backend::kHalvesPerWord); }

// The arguments of a wave must fit too.
RegisterLimits fewest_registers(const Program& program) {
  RegisterLimits limits = kFewRegisters;
  for (const Instr* instr : program.blocks[0].instrs) {
    if (instr->opcode != backend::kEntry) continue;
    for (const Definition& argument : instr->definitions()) {
      unsigned& limit = limits[argument.file()];
      limit = std::max(limit, align_up(words_of(argument.reg + argument.size()), 4));
    }
  }
  return limits;
}

// Moves the SGPRs that allocation left alone down to those in use, so that they cost no occupancy.
void pack_reserved_sgprs(Program& program) {
  uint32_t& used = program.usage.sgprs;
  used = std::max(used, program.scratch_offset_sgpr + 1);
  const uint32_t first = program.allocatable_sgprs();
  const uint32_t gap = first - align_up(used, 2);
  program.spare_sgprs -= gap;
  if (program.stage != HardwareStage::pixel) return;
  const auto move_down = [&](Operand& operand) {
    if (!operand.is_special() || operand.data < first || operand.data >= isa::kSgprCount) return;
    operand.data -= gap;
    used = std::max(used, operand.data + 2);
  };
  for (Block& block : program.blocks) {
    for (Instr* instr : block.instrs) {
      for (Operand& operand : instr->operands()) move_down(operand);
      for (Definition& result : instr->definitions()) move_down(result);
    }
  }
}

}  // namespace

void spill_long_lives(Program& program) {
  constexpr backend::Crowding kScalars = {.crowd = 2 * position_of(isa::kSgprCount)};
  program.usage.scalar_slots = backend::spill_long_lives(program, File::scalar, kScalars);
  program.usage.vector_slots = backend::spill_long_lives(program, File::vector);
}

RegisterLimits spill(Program& program, backend::Liveness& liveness, bool few) {
  RegisterLimits limits = {.vector = most_vgprs(program), .scalar = program.allocatable_sgprs()};
  const RegisterLimits least = fewest_registers(program);
  if (few) limits.scalar = least.scalar;
  program.usage.scalar_slots = backend::spill(
      program, liveness, File::scalar, position_of(limits.scalar), program.usage.scalar_slots);

  if (program.reserved_vgprs() + least.vector > limits.vector) {
    fail(ErrorKind::unsupported, "{} spilled SGPRs leave too few VGPRs",
         program.usage.scalar_slots);
  }
  limits.vector = few ? least.vector : limits.vector - program.reserved_vgprs();
  program.usage.vector_slots = backend::spill(
      program, liveness, File::vector, position_of(limits.vector), program.usage.vector_slots);
  return limits;
}

void allocate_registers(Program& program, const backend::Liveness& liveness, RegisterLimits limits,
                        bool check) {
  const unsigned reserved = program.reserved_vgprs();
  const unsigned demand = words_of(liveness.demand.vector.all) + reserved;
  const unsigned target = std::min(free_vgprs(program, demand) - reserved, limits.vector);
  const backend::PerFile<backend::RegisterBudget> budget = {
      .vector = {.target = position_of(target), .limit = position_of(limits.vector)},
      .scalar = {.target = position_of(limits.scalar), .limit = position_of(limits.scalar)}};
  const auto used = backend::allocate_registers(program, liveness, budget, check);
  program.usage.vgprs = std::max(words_of(used.vector), 1U) + reserved;
  if (program.has_shared_vgprs) {
    program.usage.vgprs = allocated_vgprs(program, program.usage.vgprs);
  }
  program.usage.sgprs = words_of(used.scalar);
  if (program.gpu->can.allocates_sgprs) pack_reserved_sgprs(program);
}

}  // namespace scoria::aco
