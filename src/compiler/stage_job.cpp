#include "compiler/stage_job.h"

#include <algorithm>
#include <ctime>

#include "compiler/backend/inspector.h"
#include "compiler/nir/descriptors.h"
#include "compiler/nir/text/text.h"
#include "compiler/vtn/source_map.h"
#include "util/lines.h"
#include "util/text.h"

namespace scoria {
namespace {

constexpr std::string_view kAssembleStep = "assemble";

// Adds comments to the lines of a dump: the source's line where that changes, and names.
class Annotator {
 public:
  explicit Annotator(const vtn::SourceMap& map) : map_(map) {}

  // A line without a location, such as a label or a copy, stays as it is.
  void add(std::string_view line, uint32_t location) {
    const std::string_view source = location ? map_.line(location) : source_;
    if (source != source_ && !source.empty()) {
      append(text_, "{}; {}\n", line.substr(0, line.find_first_not_of(' ')), source);
    }
    source_ = source;
    const std::string_view name = map_.name(location);
    append(text_, "{}{}{}\n", line, name.empty() ? "" : "  ; ", name);
  }

  std::string_view source() const { return source_; }
  std::string take() { return std::move(text_); }

 private:
  const vtn::SourceMap& map_;
  std::string_view source_;
  std::string text_;
};

// nir writes it as " @N", and the back ends as " !N".
uint32_t location_in(std::string_view line) {
  const size_t mark = std::min(line.find(" @"), line.find(" !"));
  if (mark == std::string_view::npos) return 0;
  line.remove_prefix(mark + 2);
  return static_cast<uint32_t>(parse_unsigned(cut(line, ' ')).value_or(0));
}

// Lowering changes a descriptor's type. Only an access takes that, or a store that shows it.
bool computes_with_descriptor(const nir::Shader& shader) {
  const auto is_descriptor = [&](nir::Value used) {
    return shader.op(used) == nir::Op::descriptor;
  };
  for (const nir::Value value : values(shader)) {
    auto others = shader.sources(value).subspan(descriptor_count(shader.op(value)));
    if (info(shader.op(value)).is(nir::kTraitStore)) others = others.first(others.size() - 1);
    if (std::any_of(others.begin(), others.end(), is_descriptor)) return true;
  }
  return false;
}

}  // namespace

int64_t thread_time() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

StageJob::StageJob(const StageSource& source, const nir::PassContext& context, std::string_view gpu,
                   std::span<const std::string_view> passes, Arena& arena)
    : source_(source),
      gpu_(gpu),
      passes_(passes),
      arena_(arena),
      sink_(context.dumps),
      context_{context.gate, context.debug, sink_ ? static_cast<DumpSink*>(this) : nullptr} {
  if (source.text.form != TextForm::none && source.text.form != TextForm::spirv) read_text();
}

StageJob::StageJob(const nir::Shader& shader, const nir::PassContext& context, std::string_view gpu)
    : StageJob({.stage = shader.interface.stage}, context, gpu, {}, shader.arena()) {
  linked_.emplace(LinkedStage{shader, context_});
}

StageJob::~StageJob() = default;

void StageJob::read_text() {
  const StageText& text = source_.text;
  const Title title = read_title(text, reader_.emplace(text.file, text.text, arena_));
  if (!title.gpu.empty() && title.gpu != gpu_) {
    reader_->refuse_title(fmt::format("this was dumped for {}, not for {}", title.gpu, gpu_));
  }
  if (title.stage != stage()) {
    reader_->refuse_title(fmt::format("this is for the stage {}, not {}", stage_name(title.stage),
                                      stage_name(stage())));
  }
  if (title.gpu.empty() && text.form == TextForm::ir && source_.module) {
    reader_->refuse_title("a replacement needs the lines of its dump that start with ';!'");
  }
  start_ = phase_ = title.phase;
  step_ = title.step;
  // What a person has edited may break any pass.
  context_.debug.set(DebugFlag::validate);
  if (phase_ == Phase::linked || phase_ == Phase::lowered) {
    const nir::Shader shader = parse_nir(text, stage(), arena_);
    linked_.emplace(LinkedStage{shader, context_, summarize(shader)});
  }
  if (phase_ == Phase::linked) {
    const auto built_ins = std::span(linked_->summary.inputs.masks).subspan(nir::kUserLocations);
    require(std::all_of(built_ins.begin(), built_ins.end(), std::logical_not()),
            "after linking, a varying has a numbered location");
  }
}

void StageJob::require(bool condition, std::string_view cause) const {
  if (!condition && reader_) fail(ErrorKind::invalid_input, "{}: {}", source_.text.file, cause);
}

void StageJob::run_nir_passes() {
  nir::Shader shader = parse_nir(source_.text, stage(), arena_);
  for (const std::string_view name : passes_) {
    for (const std::span<const nir::Pass> table : {nir::neutral_passes(), nir::lowered_passes()}) {
      for (const nir::Pass& pass : table) {
        if (pass.name == name) shader = pass.run(shader, gate_for(name, context_));
      }
    }
    check_pass(shader, name, context_);
  }
  if (!sink_) return;
  // The passes may have come in any order, so the title stays at the step of the input.
  const std::string title =
      reader_->title().empty() ? "" : print_title({gpu_, stage(), phase_, step_});
  sink_->write(DebugFlag::nir, passes_.back(), "nir", title + print(shader) + reader_->lines());
}

void StageJob::lower(const nir::Shader& input, nir::Target& target) {
  if (reader_)
    require(!computes_with_descriptor(input), "a descriptor is no number to compute with");
  linked_->shader = nir::lower(input, target, context_);
  phase_ = Phase::lowered;
  step_ = nir::kLowerStep;
}

nir::Shader StageJob::finish_lowering() {
  nir::Shader shader = continue_lowered(linked_->shader, step_, context_);
  phase_ = Phase::ir;
  step_ = backend::kSelectStep;
  return shader;
}

backend::Route StageJob::route() {
  return {step_, passes_, start_ == Phase::ir ? &*reader_ : nullptr, source_.text.file};
}

void StageJob::finish(const std::function<std::string()>& listing,
                      std::span<const CodePlace> places, std::span<const Statistic> statistics) {
  phase_ = Phase::assembly;
  if (reader_) reader_->check_all_read();
  if (!sink_) return;
  note_step(kAssembleStep);
  if (wants(DebugFlag::assembly)) {
    write_whole(DebugFlag::assembly, kAssembleStep, "s", annotate_listing(listing(), places));
  }
  if (wants(DebugFlag::stats)) {
    sink_->write(DebugFlag::stats, "stats", "txt", backend::print_statistics(statistics));
  }
  if (clock_) sink_->write(DebugFlag::times, "times", "txt", times_);
}

bool StageJob::wants(DebugFlag kind) const { return sink_->wants(kind); }

void StageJob::write(DebugFlag kind, std::string_view step, std::string_view extension,
                     std::string_view text) {
  const bool stays_untitled = !gives_code() && reader_->title().empty();
  if (kind == DebugFlag::spirv || stays_untitled) return sink_->write(kind, step, extension, text);
  write_whole(kind, step, extension, annotate_ir(text));
}

void StageJob::note_step(std::string_view step) {
  if (!clock_) return;
  append(times_, "{}: {}\n", step, thread_time() - *clock_);
  *clock_ = thread_time();
}

void StageJob::write_whole(DebugFlag kind, std::string_view step, std::string_view extension,
                           const std::string& text) {
  std::string whole = print_title({gpu_, stage(), phase_, step}) + text;
  for (const Kept& kept : kept_) {
    if (kept.first <= phase_ && phase_ <= kept.last) whole += kept.print();
  }
  sink_->write(kind, step, extension, whole);
  if (clock_) *clock_ = thread_time();
}

const vtn::SourceMap* StageJob::source_map() {
  if (source_map_) return source_map_.get();
  if (source_.text.form == TextForm::spirv) {
    source_map_ = std::make_unique<vtn::SourceMap>(assemble_module(source_.text, arena_).module);
  } else if (source_.module) {
    source_map_ = std::make_unique<vtn::SourceMap>(*source_.module);
  }
  return source_map_.get();
}

std::string StageJob::annotate_ir(std::string_view text) {
  if (!source_map()) return std::string(text);
  Annotator annotator(*source_map());
  while (!text.empty()) {
    const std::string_view line = cut(text, '\n');
    annotator.add(line, location_in(line));
  }
  return annotator.take();
}

std::string StageJob::annotate_listing(std::string_view text, std::span<const CodePlace> places) {
  if (!source_map()) return std::string(text);
  Annotator annotator(*source_map());
  while (!text.empty()) {
    const std::string_view line = cut(text, '\n');
    if (line.ends_with(':') || places.empty()) {
      annotator.add(line, 0);
      continue;
    }
    const std::string_view before = annotator.source();
    annotator.add(line, places[0].location);
    if (annotator.source() != before) sink_->note_line(places[0].offset, annotator.source());
    places = places.subspan(1);
  }
  return annotator.take();
}

}  // namespace scoria
