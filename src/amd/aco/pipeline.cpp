#include "amd/aco/pipeline.h"

#include "amd/aco/assemble.h"
#include "amd/aco/passes.h"
#include "amd/aco/statistics.h"
#include "amd/aco/text.h"
#include "compiler/backend/inspector.h"

namespace scoria::aco {

Binary generate_code(Program& program, DebugFlags debug, DumpSink* dumps) {
  const backend::Inspector inspect(program, "aco", debug, dumps);
  inspect.after_ssa("select", DebugFlag::ir);

  insert_exec_masks(program);
  spill_long_lives(program);
  inspect.after_ssa("exec_masks");

  backend::Liveness liveness = backend::compute_liveness(program);
  note_last_uses(program);
  if (debug.has(DebugFlag::shuffle)) {
    shuffle(program, liveness, debug.shuffle_seed);
  } else if (!debug.has(DebugFlag::nosched)) {
    schedule(program, liveness);
  }
  inspect.after_ssa("schedule");

  const RegisterLimits limits = spill(program, liveness, debug.has(DebugFlag::spill));
  inspect.after("spill");

  allocate_registers(program, liveness, limits, debug.has(DebugFlag::validate));
  inspect.after("allocate", DebugFlag::ir);

  lower_pseudos(program);
  inspect.after("lower_pseudos");

  simplify_branches(program);
  inspect.after("branches");

  insert_waits(program, debug.has(DebugFlag::fullsync));
  inspect.after("waits");

  const Code code = assemble(program, debug.has(DebugFlag::fullnop));
  const std::span<const Statistic> statistics = gather_statistics(program, code);
  inspect.finish([&] { return disassemble(program, code); }, statistics);
  return {.code = code.words,
          .vgprs = program.usage.vgprs,
          .sgprs = program.usage.sgprs,
          .scratch_bytes_per_lane = program.scratch_bytes(),
          .statistics = statistics};
}

}  // namespace scoria::aco
