#include "adreno/ir3/pipeline.h"

#include <algorithm>

#include "adreno/ir3/assemble.h"
#include "adreno/ir3/occupancy.h"
#include "adreno/ir3/passes.h"
#include "adreno/ir3/statistics.h"
#include "adreno/ir3/text.h"
#include "compiler/backend/inspector.h"

namespace scoria::ir3 {

Binary generate_code(Program& program, DebugFlags debug, DumpSink* dumps) {
  const bool shuffles = debug.has(DebugFlag::shuffle);
  const bool schedules = !shuffles && !debug.has(DebugFlag::nosched);
  const backend::Inspector inspect(program, "ir3", debug, dumps);
  inspect.after_ssa("select", DebugFlag::ir);

  backend::Liveness liveness = backend::compute_liveness(program);
  RegisterLimits limits = choose_limits(program, liveness, debug.has(DebugFlag::spill));
  if (shuffles) shuffle(program, liveness, debug.shuffle_seed);
  if (schedules) schedule(program, liveness, limits);
  inspect.after_ssa("schedule");

  spill(program, liveness, limits);
  inspect.after("spill");

  allocate_registers(program, liveness, limits, debug.has(DebugFlag::validate));
  const std::span<const uint8_t> output_registers = locate_outputs(program);
  inspect.after("allocate", DebugFlag::ir);

  const std::span<const uint32_t> lowered = lower_pseudos(program);
  inspect.after("lower_pseudos");

  if (shuffles) reshuffle(program, debug.shuffle_seed);
  if (schedules) reschedule(program, lowered);
  inspect.after("reschedule");

  lower_branches(program);
  find_reconvergence(program);
  choose_wave_size(program);
  inspect.after("branches");

  insert_syncs(program, debug.has(DebugFlag::fullsync));
  insert_delays(program, debug.has(DebugFlag::fullnop));
  finish_graphics_stage(program);
  inspect.after("legalize");

  const Code code = assemble(program, !debug.has(DebugFlag::noopt));
  const std::span<const Statistic> statistics = gather_statistics(program, code);
  inspect.finish([&] { return disassemble(code); }, statistics);
  return {.code = code.words,
          .instruction_groups = code.padded_words / kWordsPerGroup,
          .constant_data_offset = static_cast<uint32_t>(code.padded_words * sizeof(uint32_t)),
          .register_vec4s = register_vec4s(program),
          .wave_size = program.wave_size,
          .branch_stack = std::min(program.usage.branch_stack, program.wave_size),
          .private_bytes_per_fiber = program.private_bytes_with_spills(),
          .reads_varyings = program.usage.reads_varyings,
          .output_registers = output_registers,
          .statistics = statistics};
}

}  // namespace scoria::ir3
