#include "adreno/ir3/pipeline.h"

#include <algorithm>
#include <utility>

#include "adreno/ir3/assemble.h"
#include "adreno/ir3/occupancy.h"
#include "adreno/ir3/passes.h"
#include "adreno/ir3/statistics.h"
#include "adreno/ir3/text.h"
#include "compiler/backend/inspector.h"

namespace scoria {
namespace {

struct Carried {
  ir3::RegisterLimits limits = {};            // Up to allocation.
  std::span<const uint8_t> output_registers;  // From there on.
  std::span<const uint32_t> lowered_blocks;   // From lower_pseudos to rescheduling.
};

}  // namespace

SCORIA_STATE(ir3::RegisterLimits, most, wanted);
SCORIA_STATE(Carried, limits, output_registers, lowered_blocks);

}  // namespace scoria

namespace scoria::ir3 {
namespace {

using backend::Form;
using Work = backend::Work<Program, Carried>;

// The first pass that needs them chooses them.
RegisterLimits& limits_of(Work& work) {
  RegisterLimits& limits = work.carried.limits;
  if (limits.most.vector == 0) {
    limits = choose_limits(work.program, work.liveness(), work.debug.has(DebugFlag::spill));
  }
  return limits;
}

void run_scheduler(Work& work) {
  const RegisterLimits& limits = limits_of(work);
  if (work.is_skipped) return;
  if (work.debug.has(DebugFlag::shuffle)) {
    shuffle(work.program, work.liveness(), work.debug.shuffle_seed);
  } else if (!work.debug.has(DebugFlag::nosched)) {
    schedule(work.program, work.liveness(), limits);
  }
}

void run_spiller(Work& work) { spill(work.program, work.liveness(), limits_of(work)); }

void run_allocator(Work& work) {
  if (work.carried.limits.most.vector == 0) run_spiller(work);  // It was named without the spiller.
  allocate_registers(work.program, work.liveness(), work.carried.limits,
                     work.debug.has(DebugFlag::validate));
  work.carried = {.output_registers = locate_outputs(work.program)};
}

void run_lowering(Work& work) { work.carried.lowered_blocks = lower_pseudos(work.program); }

void run_rescheduler(Work& work) {
  const std::span<const uint32_t> blocks = std::exchange(work.carried.lowered_blocks, {});
  for (const uint32_t block : blocks) SCORIA_ASSERT(block < work.program.blocks.size());
  if (work.is_skipped) return;
  if (work.debug.has(DebugFlag::shuffle)) {
    reshuffle(work.program, work.debug.shuffle_seed);
  } else if (!work.debug.has(DebugFlag::nosched)) {
    reschedule(work.program, blocks);
  }
}

void run_branches(Work& work) {
  lower_branches(work.program);
  find_reconvergence(work.program);
  choose_wave_size(work.program);
}

void run_legalizer(Work& work) {
  insert_syncs(work.program, work.debug.has(DebugFlag::fullsync));
  insert_delays(work.program, work.debug.has(DebugFlag::fullnop));
  finish_graphics_stage(work.program);
}

constexpr backend::Pass<Work> kPasses[] = {
    {backend::kSelectStep, nullptr, Form::ssa, true, DebugFlag::ir},
    {"schedule", run_scheduler, Form::ssa, true},
    {"spill", run_spiller, Form::spilled},
    {"allocate", run_allocator, Form::allocated, false, DebugFlag::ir},
    {"lower_pseudos", run_lowering, Form::lowered},
    {"reschedule", run_rescheduler, Form::lowered, true},
    {"branches", run_branches, Form::laid_out},
    {"legalize", run_legalizer, Form::laid_out},
};

}  // namespace

Binary generate_code(Program& program, const DebugFlags& debug, DumpSink* dumps,
                     const backend::Route& route) {
  Work work = {program, debug};
  backend::Inspector<Work>(kPasses, work, "ir3", dumps).run(route);
  if (!route.only.empty()) return {};

  const bool locates = dumps && dumps->wants(DebugFlag::assembly);
  const Code code = assemble(program, !debug.has(DebugFlag::noopt), locates);
  return {.code = code.words,
          .instruction_groups = code.padded_words / kWordsPerGroup,
          .constant_data_offset = static_cast<uint32_t>(code.padded_words * sizeof(uint32_t)),
          .register_vec4s = register_vec4s(program),
          .wave_size = program.wave_size,
          .branch_stack = std::min(program.usage.branch_stack, program.wave_size),
          .private_bytes_per_fiber = program.private_bytes_with_spills(),
          .reads_varyings = program.usage.reads_varyings,
          .early_preamble = program.usage.early_preamble,
          .output_registers = work.carried.output_registers,
          .statistics = gather_statistics(program, code),
          .assembled = code};
}

std::vector<PassInfo> list_passes() { return backend::describe_passes<Work>(kPasses); }

}  // namespace scoria::ir3
