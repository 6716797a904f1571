#include "adreno/lower/compile_graphics.h"

#include <algorithm>

#include "adreno/lower/compile_nir.h"
#include "adreno/lower/discards.h"
#include "adreno/lower/stage_inputs.h"
#include "adreno/lower/target.h"

namespace scoria::adreno {
namespace {

constexpr uint32_t kStageAlignmentWords = 32;
constexpr uint32_t kPointCoordinates = 2;

class GraphicsCompiler {
 public:
  GraphicsCompiler(const Gpu& gpu, const PipelineKey& key, const LinkedStages& stages)
      : gpu_(gpu),
        key_(key),
        stages_(stages),
        point_location_(stages.varying_locations * nir::kLocationComponents),
        code_(stages.vertex.shader.arena()),
        statistics_(stages.vertex.shader.arena()) {}

  CompiledGraphics run() {
    const bool reads_point =
        stages_.fragment && stages_.fragment->summary.ops.contains(nir::Op::point_coord);
    const uint32_t varyings = point_location_ + (reads_point ? kPointCoordinates : 0);
    if (varyings + nir::kLocationComponents > kMaxVaryings) fail_for_outputs();
    describe_vertex_outputs(compile(stages_.vertex, config_.vertex.stage), varyings);
    if (stages_.fragment) {
      describe_fragment_stage(*stages_.fragment);
      describe_fragment_outputs(compile(*stages_.fragment, config_.fragment.stage));
    }
    return {config_, code_, statistics_};
  }

 private:
  [[noreturn]] static void fail_for_outputs() {
    fail(ErrorKind::unsupported,
         "the varyings and built-in outputs need more than {} vectors or {} words",
         kMaxVertexOutputs, kMaxVaryings);
  }

  CompiledStage compile(const LinkedStage& stage, StageConfig& config) {
    StageInputs inputs(stage, point_location_, config_);
    Target target(key_, config.shader, &inputs);
    const nir::Shader prepared = prepare_discards(stage.shader, stage.context);
    const nir::Shader lowered = nir::lower_for_target(prepared, target, stage.context);
    const CompiledStage compiled =
        compile_lowered(gpu_, lowered, target, stage.context, config.shader);
    code_.resize(align_up(code_.size(), kStageAlignmentWords));
    config.code_offset = code_.size() * sizeof(uint32_t);
    code_.append(compiled.code);
    statistics_.append(compiled.statistics);
    return compiled;
  }

  // The varyings keep their slots, and the built-in outputs follow them.
  void describe_vertex_outputs(const CompiledStage& stage, uint32_t next) {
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
    const nir::Interface& interface = stages_.vertex.shader.interface;
    vertex.clip_mask = low_mask(interface.clip_distances);
    vertex.cull_mask = low_mask(interface.cull_distances) << interface.clip_distances;
  }

  void describe_fragment_stage(const LinkedStage& stage) {
    FragmentConfig& fragment = config_.fragment;
    const StageSummary& summary = stage.summary;
    for (uint32_t slot = 0; slot < point_location_; ++slot) {
      if (!summary.inputs.contains(nir::IoSlot{slot})) continue;
      const bool is_flat = location_of(nir::IoSlot{slot}) >= stages_.interpolated_locations;
      fragment.varyings[slot] = is_flat ? Varying::flat : Varying::interpolated;
    }
    fragment.exists = true;
    fragment.per_sample = stage.shader.interface.per_sample;
    fragment.early_tests = stage.shader.interface.early_tests;
    fragment.kills = summary.discards;
    fragment.writes_memory = summary.writes_memory;
    fragment.needs_helpers = fragment.needs_full_quads = summary.needs_quads;
  }

  void describe_fragment_outputs(const CompiledStage& stage) {
    FragmentConfig& fragment = config_.fragment;
    std::copy_n(stage.outputs.begin(), kMaxColorTargets, fragment.colors.begin());
    fragment.depth_output = stage.outputs[nir::kDepthLocation].first;
    fragment.sample_mask_output = stage.outputs[nir::kSampleMaskLocation].first;
    if (!stage.reads_varyings) fragment.varyings = {};
    fragment.prefetches = stage.prefetches;
    fragment.dual_source = key_.graphics.dual_source;
  }

  const Gpu& gpu_;
  const PipelineKey& key_;
  const LinkedStages& stages_;
  uint32_t point_location_;
  GraphicsConfig config_;
  Vec<uint32_t> code_;
  Vec<Statistic> statistics_;
};

}  // namespace

CompiledGraphics compile_linked(const Gpu& gpu, const LinkedStages& stages,
                                const PipelineKey& key) {
  return GraphicsCompiler(gpu, key, stages).run();
}

}  // namespace scoria::adreno
