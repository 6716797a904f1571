#include "compiler/compilation.h"

#include <algorithm>

#include "compiler/stage_dump.h"
#include "util/text.h"

namespace scoria {

SCORIA_STATE(BindingLayout, binding, kind, count, offset, stride);
SCORIA_STATE(SetLayout, bindings, first_dynamic_buffer);
SCORIA_STATE(ElementFormat, number, bits, shifts);
SCORIA_STATE(VertexAttribute, format, binding, per_instance, unused, offset);
SCORIA_STATE(ColorTarget, format, write_mask, blends);
SCORIA_STATE(GraphicsKey, attributes, color_targets, view_mask, samples, sample_shading,
             alpha_to_coverage, dual_source, draws_points, unused);
SCORIA_STATE(PipelineKey, sets, robust_buffer_access, dispatch_base, subgroup_size, graphics);
SCORIA_STATE(Linkage, interpolated_locations, varying_locations, reads_point_coord);

namespace {

constexpr std::array kLocatedDumps = {DebugFlag::nir, DebugFlag::passes, DebugFlag::ir,
                                      DebugFlag::assembly};

template <typename Fits>
void check_name(std::string_view name, std::span<const PassInfo> known, const Fits& fits,
                std::string_view cause) {
  std::string valid;
  for (const PassInfo& pass : known) {
    if (!fits(pass)) continue;
    if (pass.name == name) return;
    append(valid, "{}{}", valid.empty() ? "" : ", ", pass.name);
  }
  fail(ErrorKind::invalid_input, "'{}' is no pass that {}; those are {}", name, cause, valid);
}

void check_edited(const StageJob& job, const ElementFormat& format) {
  job.require(format.number <= ElementFormat::Number::srgb, "a format has no such kind of number");
  for (size_t i = 0; i < format.bits.size(); ++i) {
    job.require(format.bits[i] <= 64, "a component of a format has at most 64 bits");
    for (size_t other = 0; other < i; ++other) {
      job.require(
          !format.bits[i] || !format.bits[other] || format.shifts[i] != format.shifts[other],
          "two components of a format start at the same bit");
    }
  }
}

void check_edited(const StageJob& job, const PipelineKey& key) {
  const uint32_t lanes = key.subgroup_size;
  job.require(lanes == 32 || lanes == 64 || lanes == 128, "a subgroup has 32, 64 or 128 lanes");
  for (const SetLayout& set : key.sets) {
    for (const BindingLayout& binding : set.bindings) {
      job.require(binding.kind <= DescriptorKind::other, "there is no such kind of descriptor");
    }
  }
  const GraphicsKey& graphics = key.graphics;
  job.require(std::has_single_bit(graphics.samples) && graphics.samples <= 16,
              "a pixel has 1, 2, 4, 8 or 16 samples");
  for (const VertexAttribute& attribute : graphics.attributes) check_edited(job, attribute.format);
  for (const ColorTarget& target : graphics.color_targets) check_edited(job, target.format);
}

std::string describe_rewrites(const nir::RewriteGate& gate) {
  std::string text = fmt::format("rewrites: {}\n", gate.count());
  const nir::RewriteGate::Origin last = gate.last();
  if (!last.name) return text;
  if (last.line == 0) return text + fmt::format("last: the rule {}\n", last.name);
  const std::string_view file = last.name;
  const size_t start = file.rfind("src/");
  return text +
         fmt::format("last: {}:{}\n", file.substr(start < file.size() ? start : 0), last.line);
}

}  // namespace

std::vector<PassInfo> list_all_passes(std::span<const PassInfo> back_end) {
  std::vector<PassInfo> all = {{nir::kTranslateStep, TextForm::nir, true, false}};
  const auto add = [&](std::span<const nir::Pass> passes) {
    for (const nir::Pass& pass : passes)
      all.push_back({pass.name, TextForm::nir, pass.optional, true});
  };
  add(nir::neutral_passes());
  all.push_back({kLinkStep, TextForm::nir, false, false});
  all.push_back({nir::kLowerStep, TextForm::nir, true, false});
  add(nir::lowered_passes());
  all.insert(all.end(), back_end.begin(), back_end.end());
  return all;
}

Compilation::Compilation(const CompileRequest& request, std::string_view gpu,
                         std::vector<PassInfo> (*list_passes)(), Arena& arena)
    : request_(request),
      gpu_(gpu),
      arena_(arena),
      gate_(make_gate(request.debug,
                      request.debug.has(DebugFlag::limit) ? pipeline_hash(request, gpu) : 0)) {
  if (request.debug.has(DebugFlag::skip) || !request.passes.empty())
    check_pass_names(list_passes());
  for (const StageSource& source : request.stages) {
    std::optional<StageJob>& job = jobs_[source.stage == Stage::fragment ? 1 : 0];
    SCORIA_ASSERT(!job);
    const nir::PassContext context = {gate_, request.debug,
                                      source.dumps ? source.dumps : request.dumps};
    job.emplace(source, context, gpu, request.passes, arena);
    if (context.dumps && context.dumps->wants(DebugFlag::times)) {
      job->clock_ = &clock_;
      clock_ = thread_time();
    }
  }
  keep_key();
}

void Compilation::check_pass_names(std::span<const PassInfo> known) const {
  for (const std::string_view name : request_.debug.skipped_passes.names()) {
    check_name(
        name, known, [](const PassInfo& pass) { return pass.optional; },
        fmt::format("SCORIA_DEBUG can skip on {}", gpu_));
  }
  if (request_.passes.empty()) return;
  const TextForm form = request_.stages.size() == 1 ? request_.stages[0].text.form : TextForm::none;
  if (form != TextForm::nir && form != TextForm::ir) {
    fail(ErrorKind::invalid_input, "named passes run on one text of nir or of the back end's IR");
  }
  for (const std::string_view name : request_.passes) {
    check_name(
        name, known, [&](const PassInfo& pass) { return pass.runs_alone && pass.form == form; },
        fmt::format("runs alone on {}", request_.stages[0].text.file));
  }
}

// A module comes with the application's own key, which a dump must not override.
void Compilation::keep_key() {
  const bool has_module = std::any_of(request_.stages.begin(), request_.stages.end(),
                                      [](const StageSource& source) { return source.module; });
  for_each_job([&](StageJob& job) {
    if (job.reader_ && !job.reader_->title().empty() && job.phase() < Phase::lowered) {
      PipelineKey dumped;
      job.reader_->read("key", dumped);
      check_edited(job, dumped);
      if (!has_module) request_.key = dumped;
    }
    if (!job.sink_) return;
    job.kept_.push_back(
        {Phase::unlinked, Phase::linked, [this] { return print_state("key", key()); }});
  });
}

StageJob* Compilation::job(Stage stage) {
  for (std::optional<StageJob>& job : jobs_) {
    if (job && job->stage() == stage) return &*job;
  }
  return nullptr;
}

bool Compilation::run_front_end(vtn::Options options) {
  if (!request_.passes.empty() && request_.stages[0].text.form == TextForm::nir) {
    job(request_.stages[0].stage)->run_nir_passes();
    return false;
  }
  for_each_job([&](const StageJob& job) {
    for (const DebugFlag kind : kLocatedDumps)
      options.keep_locations |= job.sink_ && job.wants(kind);
  });
  StageJob* compute = job(Stage::compute);
  if (!compute) {
    link(options);
  } else if (compute->phase() == Phase::unlinked) {
    const nir::PassContext& context = compute->context();
    compute->linked_.emplace(
        LinkedStage{read_stage(compute->source_, options, context, arena_), context});
  }
  return true;
}

void Compilation::link(const vtn::Options& options) {
  bool is_agreed = false;
  for_each_job([&](const StageJob& job) { is_agreed |= job.phase() == Phase::unlinked; });
  if (is_agreed) link_from_front_end(options);

  for_each_job([&](StageJob& job) {
    const Linkage agreed = linkage_;
    job.keep("link", linkage_, Phase::linked);
    job.require(!is_agreed || linkage_ == agreed, "its varyings are not those of the other stage");
    job.require(linkage_.varying_locations <= nir::kUserLocations, "there are too many varyings");
    is_agreed = true;
    if (job.phase() == Phase::linked) finish_pass(job.linked().shader, job.step(), job.context());
  });
}

// A stage whose text is beyond linking takes part with its module, for the sake of the other.
void Compilation::link_from_front_end(const vtn::Options& options) {
  std::array<StageSource, 2> sources;
  size_t count = 0;
  for_each_job([&](const StageJob& job) {
    StageSource& source = sources[count++] = job.source_;
    source.dumps = job.context().dumps;
    if (job.phase() == Phase::unlinked) return;
    job.require(source.module != nullptr, "this is from after linking, but the other stage is not");
    source.text = {};
    source.dumps = nullptr;
  });
  const CompileRequest request = {std::span(sources).first(count), key(), request_.debug};
  const LinkedStages stages = link_stages(request, options, gate_, arena_);
  linkage_ = {stages.interpolated_locations, stages.varying_locations,
              stages.fragment && stages.fragment->summary.ops.contains(nir::Op::point_coord)};
  for_each_job([&](StageJob& job) {
    if (job.phase() != Phase::unlinked) return;
    const LinkedStage& stage = job.stage() == Stage::vertex ? stages.vertex : *stages.fragment;
    job.linked_.emplace(LinkedStage{stage.shader, job.context(), stage.summary});
    job.phase_ = Phase::linked;
    job.step_ = kLinkStep;
  });
}

void Compilation::finish() {
  for_each_job([&](const StageJob& job) {
    if (!job.sink_ || !job.wants(DebugFlag::rewrites)) return;
    job.sink_->write(DebugFlag::rewrites, "rewrites", "txt", describe_rewrites(gate_));
  });
}

}  // namespace scoria
