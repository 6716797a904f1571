// Runs a back end's table of passes, and dumps and checks the program between them as the debug
// flags ask. A dump holds what the passes hand on besides the program, so they can go on from it.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "compiler/backend/liveness.h"
#include "compiler/backend/route.h"
#include "compiler/backend/text_checks.h"
#include "compiler/backend/validate.h"
#include "compiler/request.h"
#include "util/dump.h"
#include "util/state_text.h"

namespace scoria {
SCORIA_STATE(backend::PerFile<unsigned>, vector, scalar);
}

namespace scoria::backend {

// A line "NAME: VALUE" for each.
std::string print_statistics(std::span<const Statistic> statistics);

// Spilling leaves SSA form, and with it the means to find what is live at the start of a loop.
std::string print_loop_inputs(const Program& program, const Liveness& liveness);
Liveness read_loop_inputs(Program& program, const Route& route);

// What a pass works on. `Carried` has a SCORIA_STATE.
template <typename TargetProgram, typename Carried>
struct Work {
  Liveness& liveness() {
    if (!known_liveness) known_liveness = compute_liveness(program);
    return *known_liveness;
  }

  TargetProgram& program;
  const DebugFlags& debug;
  Carried carried = {};     // From one pass to a later one.
  bool is_skipped = false;  // The pass shall do only what it must.
  std::optional<Liveness> known_liveness;
};

// The first of a table stands for instruction selection, and has no function.
template <typename TargetWork>
struct Pass {
  std::string_view name;
  void (*run)(TargetWork& work);
  Form leaves;
  bool optional = false;               // It heeds Work::is_skipped.
  DebugFlag kind = DebugFlag::passes;  // A second flag that asks for its dump.
};

template <typename TargetWork>
std::vector<PassInfo> describe_passes(std::span<const Pass<TargetWork>> passes) {
  std::vector<PassInfo> infos;
  for (const auto& pass : passes) {
    infos.push_back({pass.name, TextForm::ir, pass.optional, pass.run != nullptr});
  }
  return infos;
}

// The target's namespace has print(program), validate_instructions(program) and
// check_text(program, form).
template <typename TargetWork>
class Inspector {
 public:
  using TargetPass = Pass<TargetWork>;

  // `extension` is that of the IR's dumps.
  Inspector(std::span<const TargetPass> passes, TargetWork& work, std::string_view extension,
            DumpSink* dumps)
      : passes_(passes), work_(work), extension_(extension), dumps_(dumps) {}

  void run(const Route& route) {
    const TargetPass* pass = route.state ? resume(route) : passes_.data();
    if (!route.only.empty()) return run_only(route);
    inspect(*pass);
    while (++pass != passes_.data() + passes_.size()) {
      run(*pass);
      inspect(*pass);
    }
  }

 private:
  const TargetPass* find(std::string_view name) const {
    for (const TargetPass& pass : passes_) {
      if (pass.name == name) return &pass;
    }
    return nullptr;
  }

  // For a pass that is named, on the text that `last` has left. The title need not say how far an
  // allocated program has come.
  Form form_before(const TargetPass& pass, const TargetPass& last) const {
    if (!work_.program.allocated) return std::min(last.leaves, Form::spilled);
    return std::max((&pass - 1)->leaves, Form::allocated);
  }

  const TargetPass* resume(const Route& route) {
    const TargetPass* pass = find(route.step);
    if (!pass) route.state->refuse_title(fmt::format("there is no pass '{}'", route.step));
    const bool is_allocated = work_.program.allocated;
    if (route.only.empty() && is_allocated != (pass->leaves >= Form::allocated)) {
      route.state->refuse_title(fmt::format("after {}, a program is {}allocated", pass->name,
                                            is_allocated ? "not " : ""));
    }
    route.state->read("passes", work_.carried);
    const Form form = route.only.empty() ? pass->leaves : form_before(*find(route.only[0]), *pass);
    with_file_name(route.file, [&] {
      check_text(work_.program, form);
      check(form);
    });
    if (pass->leaves == Form::spilled)
      work_.known_liveness = read_loop_inputs(work_.program, route);
    return pass;
  }

  void run_only(const Route& route) {
    const TargetPass* pass = nullptr;
    for (const std::string_view name : route.only) {
      pass = find(name);
      if (work_.program.allocated != ((pass - 1)->leaves >= Form::allocated)) {
        fail(ErrorKind::invalid_input, "{}: {} needs a program that is {}allocated", route.file,
             name, work_.program.allocated ? "not " : "");
      }
      if (work_.program.allocated) {
        with_file_name(route.file, [&] { check_text(work_.program, (pass - 1)->leaves); });
      }
      run(*pass);
      check(pass->leaves);
    }
    if (dumps_) dump(DebugFlag::ir, *pass);
  }

  void run(const TargetPass& pass) {
    work_.is_skipped = work_.debug.skipped_passes.contains(pass.name);
    pass.run(work_);
  }

  void inspect(const TargetPass& pass) const {
    if (dumps_) {
      dumps_->note_step(pass.name);
      const DebugFlag kind = dumps_->wants(pass.kind) ? pass.kind : DebugFlag::passes;
      if (dumps_->wants(kind)) dump(kind, pass);
    }
    if (work_.debug.has(DebugFlag::validate)) check(pass.leaves);
  }

  void check(Form form) const {
    validate_instructions(work_.program);
    if (form == Form::ssa) validate(work_.program);
  }

  void dump(DebugFlag kind, const TargetPass& pass) const {
    std::string text = print(work_.program) + print_state("passes", work_.carried);
    if (pass.leaves == Form::spilled) text += print_loop_inputs(work_.program, work_.liveness());
    dumps_->write(kind, pass.name, extension_, text);
  }

  std::span<const TargetPass> passes_;
  TargetWork& work_;
  std::string_view extension_;
  DumpSink* dumps_;
};

}  // namespace scoria::backend
