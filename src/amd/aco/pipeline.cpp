#include "amd/aco/pipeline.h"

#include "amd/aco/assemble.h"
#include "amd/aco/passes.h"
#include "amd/aco/statistics.h"
#include "amd/aco/text.h"
#include "compiler/backend/validate.h"
#include "util/dump.h"

namespace scoria::aco {
namespace {

// Dumps and checks the program between passes, as the debug flags ask.
class Inspector {
 public:
  Inspector(const Program& program, DebugFlags debug, DumpSink* dumps)
      : program_(program), validates_(debug.has(DebugFlag::validate)), dumps_(dumps) {}

  // `kind` is a second flag that asks for this dump.
  void after(std::string_view pass, DebugFlag kind = DebugFlag::passes) const {
    if (!wants(kind)) kind = DebugFlag::passes;
    if (wants(kind)) dumps_->write(kind, pass, "aco", print(program_));
    if (validates_) validate_instructions(program_);
  }

  void after_ssa(std::string_view pass, DebugFlag kind = DebugFlag::passes) const {
    after(pass, kind);
    if (validates_) backend::validate(program_);
  }

  void finish(const Code& code, std::span<const Statistic> statistics) const {
    if (wants(DebugFlag::assembly)) {
      dumps_->write(DebugFlag::assembly, "assemble", "s", disassemble(program_, code));
    }
    if (wants(DebugFlag::stats)) {
      dumps_->write(DebugFlag::stats, "stats", "txt", print_statistics(statistics));
    }
  }

 private:
  bool wants(DebugFlag kind) const { return dumps_ && dumps_->wants(kind); }

  const Program& program_;
  bool validates_;
  DumpSink* dumps_;
};

}  // namespace

Binary generate_code(Program& program, DebugFlags debug, DumpSink* dumps) {
  const Inspector inspect(program, debug, dumps);
  inspect.after_ssa("select", DebugFlag::ir);

  insert_exec_masks(program);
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
  inspect.finish(code, statistics);
  return {.code = code.words,
          .vgprs = program.usage.vgprs,
          .sgprs = program.usage.sgprs,
          .scratch_bytes_per_lane = program.scratch_bytes(),
          .statistics = statistics};
}

}  // namespace scoria::aco
