// One stage on its way through a compile, which it may have joined at any step as a text.
//
// It stands between the passes and the request's dumps. To each dump it adds a title, the source's
// lines and names, and the state that keep() was given, so that a compile can go on from there.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "compiler/backend/route.h"
#include "compiler/code_place.h"
#include "compiler/link.h"
#include "compiler/stage_text.h"
#include "util/dump.h"
#include "util/state_text.h"

namespace scoria {

namespace vtn {
class SourceMap;
}

class StageJob final : private DumpSink {
 public:
  // The dumps are those of `context`, and `passes` is as in a request.
  StageJob(const StageSource& source, const nir::PassContext& context, std::string_view gpu,
           std::span<const std::string_view> passes, Arena& arena);
  // For a shader that is ready to be lowered.
  StageJob(const nir::Shader& shader, const nir::PassContext& context, std::string_view gpu);
  StageJob(const StageJob&) = delete;
  StageJob& operator=(const StageJob&) = delete;
  ~StageJob() override;

  Arena& arena() const { return arena_; }
  const nir::PassContext& context() const { return context_; }
  Stage stage() const { return source_.stage; }
  Phase phase() const { return phase_; }
  std::string_view step() const { return step_; }  // The last one that ran.
  // The nir, up to the phase `lowered`.
  const LinkedStage& linked() const { return *linked_; }

  // Dumps from `first` to `last` hold the state, and a text from there sets it. It must live until
  // the last of them is written.
  template <typename State>
  void keep(const char* name, State& state, Phase first = Phase::lowered,
            Phase last = Phase::assembly) {
    if (reader_ && first <= start_ && start_ <= last) reader_->read(name, state);
    if (sink_) kept_.push_back({first, last, [name, &state] { return print_state(name, state); }});
  }

  // For state from a text that the driver could not cope with.
  void require(bool condition, std::string_view cause) const;

  // Takes `input` to the phase `lowered`. Its dump waits for finish_lowering().
  void lower(const nir::Shader& input, nir::Target& target);
  // Returns what to select from, with `selection_gate()`, and moves to the phase `ir`.
  nir::Shader finish_lowering();
  nir::RewriteGate& selection_gate() const { return gate_for(backend::kSelectStep, context_); }

  // Gives the text to a parser whose errors read "LINE: cause".
  template <typename Parser>
  auto parse(const Parser& parser) const {
    std::optional<decltype(parser(std::string_view()))> result;
    with_file_name(source_.text.file, [&] { result.emplace(parser(source_.text.text)); });
    return *result;
  }

  backend::Route route();
  bool gives_code() const { return passes_.empty(); }

  // Writes the dumps `asm` and `stats`. The listing has a line for each place, and labels.
  void finish(const std::function<std::string()>& listing, std::span<const CodePlace> places,
              std::span<const Statistic> statistics);

 private:
  friend class Compilation;

  struct Kept {
    Phase first;
    Phase last;
    std::function<std::string()> print;
  };

  bool wants(DebugFlag kind) const override;
  void write(DebugFlag kind, std::string_view step, std::string_view extension,
             std::string_view text) override;
  void note_step(std::string_view step) override;

  void read_text();
  void run_nir_passes();
  void write_whole(DebugFlag kind, std::string_view step, std::string_view extension,
                   const std::string& text);
  const vtn::SourceMap* source_map();
  std::string annotate_ir(std::string_view text);
  std::string annotate_listing(std::string_view text, std::span<const CodePlace> places);

  StageSource source_;
  std::string_view gpu_;
  std::span<const std::string_view> passes_;
  Arena& arena_;
  DumpSink* sink_;
  nir::PassContext context_;
  std::optional<StateReader> reader_;  // For a text other than SPIR-V.
  Phase start_ = Phase::unlinked;
  Phase phase_ = Phase::unlinked;
  std::string_view step_;
  std::optional<LinkedStage> linked_;
  std::vector<Kept> kept_;
  std::unique_ptr<vtn::SourceMap> source_map_;
  int64_t* clock_ = nullptr;  // When the last step of any stage ended, if times are dumped.
  std::string times_;
};

// The CPU time of this thread, in nanoseconds.
int64_t thread_time();

}  // namespace scoria
