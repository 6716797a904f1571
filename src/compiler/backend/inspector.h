// Dumps and checks a program between passes, as the debug flags ask.
#pragma once

#include <string>

#include "compiler/backend/validate.h"
#include "compiler/request.h"
#include "util/dump.h"

namespace scoria::backend {

// A line "NAME: VALUE" for each.
std::string print_statistics(std::span<const Statistic> statistics);

// The target's namespace has print(program) and validate_instructions(program).
template <typename TargetProgram>
class Inspector {
 public:
  // `extension` is that of the IR's dumps.
  Inspector(const TargetProgram& program, std::string_view extension, DebugFlags debug,
            DumpSink* dumps)
      : program_(program),
        extension_(extension),
        validates_(debug.has(DebugFlag::validate)),
        dumps_(dumps) {}

  // `kind` is a second flag that asks for this dump.
  void after(std::string_view pass, DebugFlag kind = DebugFlag::passes) const {
    if (!wants(kind)) kind = DebugFlag::passes;
    if (wants(kind)) dumps_->write(kind, pass, extension_, print(program_));
    if (validates_) validate_instructions(program_);
  }

  void after_ssa(std::string_view pass, DebugFlag kind = DebugFlag::passes) const {
    after(pass, kind);
    if (validates_) validate(program_);
  }

  template <typename Function>
  void finish(Function&& disassemble, std::span<const Statistic> statistics) const {
    if (wants(DebugFlag::assembly)) {
      dumps_->write(DebugFlag::assembly, "assemble", "s", disassemble());
    }
    if (wants(DebugFlag::stats)) {
      dumps_->write(DebugFlag::stats, "stats", "txt", print_statistics(statistics));
    }
  }

 private:
  bool wants(DebugFlag kind) const { return dumps_ && dumps_->wants(kind); }

  const TargetProgram& program_;
  std::string_view extension_;
  bool validates_;
  DumpSink* dumps_;
};

}  // namespace scoria::backend
