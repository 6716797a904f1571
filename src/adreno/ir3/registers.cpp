// Sets the limits for the scheduler and the shared spiller and allocator, records what they used,
// and settles the wave size.
//
// A workgroup with a barrier must be resident at once. That is the limit of the vector file. Spill
// code keeps registers above the allocated ones: one for each shared slot, then the address of the
// private slots.
#include <algorithm>

#include "adreno/ir3/occupancy.h"
#include "adreno/ir3/passes.h"
#include "compiler/backend/allocate.h"
#include "compiler/backend/spill.h"
#include "util/error.h"

namespace scoria::ir3 {
namespace {

constexpr backend::PerFile<unsigned> kFewRegisters = {.vector = 12, .scalar = 8};
// Delay slots take about four independent chains to fill, which is worth some occupancy.
constexpr unsigned kSchedulingRegisters = 4;

unsigned words_of(unsigned halves) { return div_round_up(halves, backend::kHalvesPerWord); }

bool has_barrier(const Program& program) {
  // Up to a pair of waves, it changes nothing.
  if (program.workgroup_invocations <= kDoubleWave) return false;
  for (const Block& block : program.blocks) {
    for (const Instr* instr : block.instrs) {
      if (opcode_of(*instr) == Opcode::bar) return true;
    }
  }
  return false;
}

unsigned most_vec4s(const Program& program, unsigned wave_size, bool barrier) {
  return registers_for_waves(program, wave_size, waves_needed(program, wave_size, barrier));
}

bool wants_double(const Program& program) {
  return program.may_double &&
         (program.stage == Stage::fragment || program.workgroup_invocations > kSingleWave);
}

// The most vector registers that one instruction names.
unsigned widest_instruction(const Program& program) {
  unsigned widest = 0;
  for (const Block& block : program.blocks) {
    for (const Instr* instr : block.instrs) {
      unsigned halves = 0;
      for (const auto values : {instr->operands(), instr->definitions()}) {
        for (const Operand& value : values) {
          if (value.is_temp() && !is_shared(value)) halves += value.size();
        }
      }
      widest = std::max(widest, halves);
    }
  }
  return words_of(widest);
}

// The shared ones that outlive the first block.
std::span<const Temp> lasting_arguments(const Program& program, const backend::Liveness& liveness) {
  return program.blocks.size() > 1 ? liveness.blocks[1].live_in.scalar : std::span<Temp>();
}

// No edge could hold a copy to bring one back.
void check_unmoved(const Program& program, std::span<const Temp> arguments) {
  for (const Block& block : program.blocks) {
    for (const Instr* instr : block.instrs) {
      if (!instr->is_pseudo()) continue;
      for (const Definition& result : instr->definitions()) {
        if (is_shared(result) &&
            std::count(arguments.begin(), arguments.end(), result.temp()) != 0) {
          fail(ErrorKind::internal, "the shared argument %{} has to leave its register",
               result.id());
        }
      }
    }
  }
}

}  // namespace

RegisterLimits choose_limits(const Program& program, const backend::Liveness& liveness, bool few) {
  const bool barrier = has_barrier(program);
  const unsigned demand = words_of(liveness.demand.vector.all);
  const bool doubles =
      wants_double(program) && demand <= most_vec4s(program, kDoubleWave, barrier) * kVec4;
  const unsigned wave_size = doubles ? kDoubleWave : program.wave_size;
  const unsigned waves =
      waves_with_registers(program, wave_size, div_round_up(demand + kSchedulingRegisters, kVec4));
  const unsigned wanted = std::min(registers_for_waves(program, wave_size, waves),
                                   most_vec4s(program, wave_size, barrier));
  const unsigned shared = program.gpu->can.has_scalar_alu ? isa::kSharedCount : kSwapRegister;
  RegisterLimits limits = {
      .most = {most_vec4s(program, program.wave_size, barrier) * kVec4, shared},
      .wanted = wanted * kVec4};
  if (few) {
    const unsigned vector = std::max(kFewRegisters.vector, widest_instruction(program) + 1);
    limits.most = {std::min(limits.most.vector, vector), kFewRegisters.scalar};
  }
  limits.wanted = std::min(limits.wanted, limits.most.vector);
  return limits;
}

void spill(Program& program, backend::Liveness& liveness, RegisterLimits& limits) {
  Usage& usage = program.usage;
  const bool has_lasting = !lasting_arguments(program, liveness).empty();
  if (has_lasting &&
      liveness.demand.scalar.all > static_cast<int32_t>(position_of(limits.most.scalar))) {
    fail(ErrorKind::internal, "a shared argument that outlives the first block could be spilled");
  }
  usage.shared_slots =
      backend::spill(program, liveness, File::scalar, position_of(limits.most.scalar));
  unsigned& most = limits.most.vector;
  if (usage.shared_slots != 0) {
    const unsigned whole = most_vec4s(program, program.wave_size, has_barrier(program)) * kVec4;
    if (usage.shared_slots + kFewRegisters.vector > whole) {
      fail(ErrorKind::unsupported, "{} spilled shared registers leave too few others",
           usage.shared_slots);
    }
    most = std::min(most, whole - usage.shared_slots);
  }
  const backend::Demand room = {static_cast<int32_t>(position_of(most)), isa::kRegisterCount};
  if (liveness.demand.vector.within(room)) return;
  --most;
  usage.private_slots = backend::spill(program, liveness, File::vector, position_of(most));
}

void allocate_registers(Program& program, const backend::Liveness& liveness,
                        const RegisterLimits& limits, bool check) {
  const backend::PerFile<unsigned> most = limits.most;
  const backend::PerFile<backend::RegisterBudget> budget = {
      .vector = {.target = position_of(std::min(limits.wanted, most.vector)),
                 .limit = position_of(most.vector)},
      .scalar = {.target = position_of(most.scalar), .limit = position_of(most.scalar)}};
  const std::span<const Temp> lasting = lasting_arguments(program, liveness);
  Usage& usage = program.usage;
  usage.first_reserved =
      words_of(backend::allocate_registers(program, liveness, budget, check).vector);
  usage.registers = usage.first_reserved + usage.shared_slots + (usage.private_slots != 0);
  if (!lasting.empty()) check_unmoved(program, lasting);
}

void choose_wave_size(Program& program) {
  const bool barrier = has_barrier(program);
  const auto fits = [&](unsigned wave_size) {
    return waves_with_registers(program, wave_size, register_vec4s(program)) >=
           waves_needed(program, wave_size, barrier);
  };
  if (wants_double(program) && fits(kDoubleWave)) program.wave_size = kDoubleWave;
  program.may_double = false;
  if (!fits(program.wave_size)) {
    fail(ErrorKind::unsupported,
         "a workgroup of {} invocations does not fit on a core with {} bytes of shared memory and "
         "divergent control flow that is {} deep",
         program.workgroup_invocations, program.local_bytes, program.usage.branch_stack);
  }
}

}  // namespace scoria::ir3
