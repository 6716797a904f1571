#include "amd/aco/pipeline.h"

#include "amd/aco/assemble.h"
#include "amd/aco/late_rules.h"
#include "amd/aco/passes.h"
#include "amd/aco/statistics.h"
#include "amd/aco/text.h"
#include "compiler/backend/inspector.h"

namespace scoria {
namespace {

struct Carried {
  aco::RegisterLimits limits = {};  // From spilling to allocation.
};

}  // namespace

SCORIA_STATE(Carried, limits);

}  // namespace scoria

namespace scoria::aco {
namespace {

using backend::Form;
using Work = backend::Work<Program, Carried>;

void run_exec_masks(Work& work) {
  insert_exec_masks(work.program);
  spill_long_lives(work.program);
}

void run_scheduler(Work& work) {
  backend::Liveness& liveness = work.liveness();
  note_last_uses(work.program);
  if (work.is_skipped) return;
  if (work.debug.has(DebugFlag::shuffle)) {
    shuffle(work.program, liveness, work.debug.shuffle_seed);
  } else if (!work.debug.has(DebugFlag::nosched)) {
    schedule(work.program, liveness);
  }
}

void run_spiller(Work& work) {
  work.carried.limits = spill(work.program, work.liveness(), work.debug.has(DebugFlag::spill));
}

void run_allocator(Work& work) {
  if (work.carried.limits.vector == 0) run_spiller(work);  // It was named without the spiller.
  allocate_registers(work.program, work.liveness(), work.carried.limits,
                     work.debug.has(DebugFlag::validate));
  work.carried = {};
}

void run_waits(Work& work) { insert_waits(work.program, work.debug.has(DebugFlag::fullsync)); }

void run_pairing(Work& work) {
  const auto pass = late_rules(work.program).pair_instructions;
  if (pass && !work.is_skipped) pass(work.program);
}

void run_hazards(Work& work) {
  if (const auto pass = late_rules(work.program).resolve_hazards) pass(work.program);
}

// The s_nop of `fullnop` would upset what s_delay_alu counts, and leave it nothing to wait for.
void run_delays(Work& work) {
  const auto pass = late_rules(work.program).insert_delays;
  if (pass && !work.is_skipped && !work.debug.has(DebugFlag::fullnop)) pass(work.program);
}

constexpr backend::Pass<Work> kPasses[] = {
    {backend::kSelectStep, nullptr, Form::ssa, true, DebugFlag::ir},
    {"exec_masks", run_exec_masks, Form::ssa},
    {"schedule", run_scheduler, Form::ssa, true},
    {"spill", run_spiller, Form::spilled},
    {"allocate", run_allocator, Form::allocated, false, DebugFlag::ir},
    {"lower_pseudos", [](Work& work) { lower_pseudos(work.program); }, Form::lowered},
    {"branches", [](Work& work) { simplify_branches(work.program); }, Form::laid_out},
    {"dual_issue", run_pairing, Form::laid_out, true},
    {"waits", run_waits, Form::laid_out},
    {"hazards", run_hazards, Form::laid_out},
    {"alu_delays", run_delays, Form::laid_out, true},
};

}  // namespace

Binary generate_code(Program& program, const DebugFlags& debug, DumpSink* dumps,
                     const backend::Route& route) {
  Work work = {program, debug};
  backend::Inspector<Work>(kPasses, work, "aco", dumps).run(route);
  if (!route.only.empty()) return {};

  const bool locates = dumps && dumps->wants(DebugFlag::assembly);
  const Code code = assemble(program, debug.has(DebugFlag::fullnop), locates);
  if (code.has_long_branch && program.gpu->can.allocates_sgprs) {
    program.usage.sgprs = std::max<uint32_t>(program.usage.sgprs, program.spare_sgprs + 2);
  }
  return {.code = code.words,
          .vgprs = program.usage.vgprs,
          .sgprs = program.usage.sgprs,
          .scratch_bytes_per_lane = program.scratch_bytes(),
          .statistics = gather_statistics(program, code),
          .assembled = code};
}

std::vector<PassInfo> list_passes() { return backend::describe_passes<Work>(kPasses); }

}  // namespace scoria::aco
