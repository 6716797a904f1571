#include "adreno/lower/compile_graphics.h"

#include <algorithm>

#include "adreno/lower/compile_nir.h"
#include "adreno/lower/stage_inputs.h"

namespace scoria {

SCORIA_STATE(adreno::RegisterVector, first, mask);
SCORIA_STATE(adreno::VertexOutput, registers, location);
SCORIA_STATE(adreno::StageConfig, shader, code_offset, view_index);
SCORIA_STATE(adreno::VertexConfig, stage, draw_parameters, vertex_index, instance_id, attributes,
             outputs, output_count, location_count, position, point_size, distances, clip_mask,
             cull_mask);
SCORIA_STATE(adreno::FragmentConfig, exists, stage, varyings, barycentrics, frag_coord, face,
             sample_id, sample_mask, center_rhw, prefetches, colors, depth_output,
             sample_mask_output, dual_source, per_sample, early_tests, kills, writes_memory,
             needs_helpers, needs_full_quads);

}  // namespace scoria

namespace scoria::adreno {
namespace {

constexpr uint32_t kStageAlignmentWords = 32;
constexpr uint32_t kPointCoordinates = 2;

class GraphicsCompiler {
 public:
  GraphicsCompiler(const Gpu& gpu, Compilation& compilation, Arena& arena)
      : gpu_(gpu),
        compilation_(compilation),
        linkage_(compilation.linkage()),
        point_location_(linkage_.varying_locations * nir::kLocationComponents),
        code_(arena),
        statistics_(arena) {}

  CompiledGraphics run() {
    if (StageJob* job = compilation_.job(Stage::vertex)) compile_vertex(*job);
    const uint32_t vertex_statistics = statistics_.size();
    if (StageJob* job = compilation_.job(Stage::fragment)) compile_fragment(*job);
    return {config_, code_, statistics_, vertex_statistics};
  }

 private:
  [[noreturn]] static void fail_for_outputs() {
    fail(ErrorKind::unsupported,
         "the varyings and built-in outputs need more than {} vectors or {} words",
         kMaxVertexOutputs, kMaxVaryings);
  }

  void compile_vertex(StageJob& job) {
    VertexConfig& vertex = config_.vertex;
    job.keep("config", vertex);
    job.require(vertex.output_count <= kMaxVertexOutputs, "there are too many outputs");
    const uint32_t varyings =
        point_location_ + (linkage_.reads_point_coord ? kPointCoordinates : 0);
    if (varyings + nir::kLocationComponents > kMaxVaryings) fail_for_outputs();
    if (job.phase() < Phase::lowered) {
      const nir::Interface& interface = job.linked().shader.interface;
      vertex.clip_mask = low_mask(interface.clip_distances);
      vertex.cull_mask = low_mask(interface.cull_distances) << interface.clip_distances;
    }
    compile(job, vertex.stage, [this, varyings](const StageResult& result) {
      describe_vertex_outputs(result, varyings);
    });
  }

  void compile_fragment(StageJob& job) {
    job.keep("config", config_.fragment);
    if (job.phase() < Phase::lowered) describe_fragment_stage(job.linked());
    compile(job, config_.fragment.stage,
            [this](const StageResult& result) { describe_fragment_outputs(result); });
  }

  void compile(StageJob& job, StageConfig& config,
               const std::function<void(const StageResult&)>& describe) {
    std::optional<StageInputs> inputs;
    if (job.phase() < Phase::lowered) inputs.emplace(job.linked(), point_location_, config_);
    const CompiledShader compiled = compile_stage(gpu_, job, compilation_.key(), config.shader,
                                                  inputs ? &*inputs : nullptr, describe);
    code_.resize(align_up(code_.size(), kStageAlignmentWords));
    config.code_offset = code_.size() * sizeof(uint32_t);
    code_.append(compiled.code);
    statistics_.append(compiled.statistics);
  }

  // The varyings keep their slots, and the built-in outputs follow them.
  void describe_vertex_outputs(const StageResult& stage, uint32_t next) {
    VertexConfig& vertex = config_.vertex;
    for (unsigned location = 0; location < nir::kLocationCount; ++location) {
      const RegisterVector registers = stage.outputs[location];
      if (registers.mask == 0) continue;
      const bool is_varying = location < nir::kUserLocations;
      const auto place = static_cast<uint8_t>(is_varying ? nir::io_slot(location) : next);
      if (!is_varying) next += std::bit_width(registers.mask);
      if (vertex.output_count == kMaxVertexOutputs || next > kMaxVaryings) fail_for_outputs();
      vertex.outputs[vertex.output_count++] = {registers, place};
      if (location == nir::kPositionLocation) vertex.position = place;
      if (location == nir::kPointSizeLocation) vertex.point_size = place;
      if (location >= nir::kDistanceLocation)
        vertex.distances[location - nir::kDistanceLocation] = place;
    }
    vertex.location_count = next;
  }

  void describe_fragment_stage(const LinkedStage& stage) {
    FragmentConfig& fragment = config_.fragment;
    const StageSummary& summary = stage.summary;
    for (uint32_t slot = 0; slot < point_location_; ++slot) {
      if (!summary.inputs.contains(nir::IoSlot{slot})) continue;
      const bool is_flat = location_of(nir::IoSlot{slot}) >= linkage_.interpolated_locations;
      fragment.varyings[slot] = is_flat ? Varying::flat : Varying::interpolated;
    }
    fragment.exists = true;
    fragment.dual_source = compilation_.key().graphics.dual_source;
    fragment.per_sample = stage.shader.interface.per_sample;
    fragment.early_tests = stage.shader.interface.early_tests;
    fragment.kills = summary.discards;
    fragment.writes_memory = summary.writes_memory;
    fragment.needs_helpers = fragment.needs_full_quads = summary.needs_quads;
  }

  void describe_fragment_outputs(const StageResult& stage) {
    FragmentConfig& fragment = config_.fragment;
    std::copy_n(stage.outputs.begin(), kMaxColorTargets, fragment.colors.begin());
    fragment.depth_output = stage.outputs[nir::kDepthLocation].first;
    fragment.sample_mask_output = stage.outputs[nir::kSampleMaskLocation].first;
    if (!stage.reads_varyings) fragment.varyings = {};
    fragment.prefetches = stage.prefetches;
  }

  const Gpu& gpu_;
  Compilation& compilation_;
  const Linkage& linkage_;
  uint32_t point_location_;
  GraphicsConfig config_;
  Vec<uint32_t> code_;
  Vec<Statistic> statistics_;
};

}  // namespace

CompiledGraphics compile_linked(const Gpu& gpu, Compilation& compilation, Arena& arena) {
  return GraphicsCompiler(gpu, compilation, arena).run();
}

}  // namespace scoria::adreno
