#include "amd/lower/compile_nir.h"

#include <fmt/core.h>

#include <algorithm>

#include "amd/aco/isel/select.h"
#include "amd/aco/occupancy.h"
#include "amd/aco/pipeline.h"
#include "amd/aco/text.h"
#include "amd/lower/target.h"
#include "compiler/stage_job.h"

namespace scoria {
namespace {

// Of the Abi, what aco's program needs.
struct Arguments {
  uint8_t scratch_offset = 0;
  uint8_t primitives = 0;
};

// What ends a listing.
struct ConstantData {
  uint32_t words = 0;
};

}  // namespace

SCORIA_STATE(Arguments, scratch_offset, primitives);
SCORIA_STATE(ConstantData, words);
SCORIA_STATE(amd::UserSgpr, kind, index);
SCORIA_STATE(amd::VertexConfig, attribute_mask, needs_instance_id, exports_point_size,
             clip_distances, cull_distances, parameters, last_input_vgpr);
SCORIA_STATE(amd::PixelConfig, inputs, flat_attributes, attributes, needs_point_coord,
             color_formats, exports_depth, exports_sample_mask, kills, writes_memory, early_tests,
             per_sample, exports_coverage_alpha);
SCORIA_STATE(amd::ShaderConfig, wave_size, vgprs, shared_vgprs, sgprs, lds_bytes,
             scratch_bytes_per_lane, float_mode, workgroup_size, needs_workgroup_id,
             needs_workgroup_info, local_id_dimensions, user_sgpr_count, user_sgprs, vertex, pixel);

}  // namespace scoria

namespace scoria::amd {
namespace {

// Rounds to nearest even. Unless the shader asks otherwise, denormals are flushed at 32 bits, which
// output modifiers need, and kept at 16 and 64 bits, which share a field.
uint8_t float_mode(nir::FloatMode mode) {
  constexpr uint8_t kKeepWords = 0x30;
  constexpr uint8_t kKeepOthers = 0xc0;
  const bool flushes_others =
      mode.denormals(16) == nir::Denormals::flush || mode.denormals(64) == nir::Denormals::flush;
  return (mode.denormals(32) == nir::Denormals::preserve ? kKeepWords : 0) |
         (flushes_others ? 0 : kKeepOthers);
}

bool exists(UserSgpr sgpr) {
  using enum UserSgpr::Kind;
  if (sgpr.kind == descriptor_set) return sgpr.index < kMaxDescriptorSets;
  if (sgpr.kind == push_constant_word) return sgpr.index < kMaxPushConstantBytes / sizeof(uint32_t);
  if (sgpr.kind == attribute_ring) return sgpr.index < kBufferDescriptorBytes / sizeof(uint32_t);
  return sgpr.index < (sgpr.kind == workgroup_count ? 3 : 2);
}

void check_edited(const Gpu& gpu, const StageJob& job, const ShaderConfig& config) {
  constexpr uint32_t kMaxVgprs = 256;
  job.require(config.wave_size == 32 || config.wave_size == 64, "a wave has 32 or 64 lanes");
  job.require(config.wave_size == 64 || gpu.can.has_wave32, "a wave of this GPU has 64 lanes");
  job.require(config.vgprs <= kMaxVgprs, "a wave has at most 256 VGPRs");
  const uint32_t most = job.stage() == Stage::compute ? kMaxComputeUserSgprs : kMaxUserSgprs;
  job.require(config.user_sgpr_count <= most, "there are too many user SGPRs");
  job.require(std::all_of(config.user_sgprs.begin(), config.user_sgprs.end(), exists),
              "the index of a user SGPR is out of range");
  job.require(config.pixel.attributes <= nir::kUserLocations + 1, "there are too many attributes");
}

// What lowering leaves for certain, and selection relies on.
void check_lowered(const Gpu& gpu, const StageJob& job, const nir::Shader& shader) {
  constexpr unsigned kWidestVectorAccess = 16;
  job.require(shader.interface.shared_bytes <= gpu.lds_bytes_per_workgroup,
              "there is not so much shared memory");
  for (const nir::Op op : {nir::Op::any_lane, nir::Op::subgroup_id, nir::Op::subgroup_size}) {
    job.require(!shader.ops().contains(op), fmt::format("lowering leaves no {}", info(op).name));
  }
  for (const nir::Value value : values(shader)) {
    const nir::OpInfo& op_info = info(shader.op(value));
    const bool stores = op_info.is(nir::kTraitStore);
    if (!stores && !op_info.is(nir::kTraitImage)) continue;
    job.require(
        shader.type(stores ? shader.sources(value).back() : value).bytes() <= kWidestVectorAccess,
        "after lowering, a store or a texel has at most 16 bytes");
  }
}

aco::Program select(const Gpu& gpu, StageJob& job, const PipelineKey& key, ShaderConfig& config) {
  Arguments arguments;
  job.keep("arguments", arguments, Phase::lowered, Phase::lowered);
  if (job.phase() < Phase::lowered) {
    const nir::Shader& input = job.linked().shader;
    config.float_mode = float_mode(input.interface.float_mode);
    Target target(gpu, key, job.context().debug, config);
    job.lower(input, target);
    arguments = {target.abi().scratch_offset, target.abi().primitives};
  }
  const nir::Shader shader = job.finish_lowering();
  if (job.context().debug.has(DebugFlag::validate)) check_lowered(gpu, job, shader);
  aco::Program program(job.arena(), gpu, config.wave_size);
  program.scratch_offset_sgpr = arguments.scratch_offset;
  program.primitive_sgpr = arguments.primitives;
  aco::select_instructions(shader, job.selection_gate(), program);
  return program;
}

// The hardware writes them even if the shader has no use for them.
uint32_t input_vgprs(const Gpu& gpu, Stage stage, const ShaderConfig& config) {
  if (stage == Stage::compute) return 1;
  if (stage == Stage::fragment) return config.pixel.first_vgpr(PixelInput::sample_coverage);
  return lowering_rules(gpu).vertex_id_vgpr + config.vertex.last_input_vgpr + 1;
}

aco::Binary generate(const Gpu& gpu, StageJob& job, const PipelineKey& key, ShaderConfig& config) {
  const auto parse = [&](std::string_view text) { return aco::parse(job.arena(), text); };
  aco::Program program =
      job.phase() == Phase::ir ? job.parse(parse) : select(gpu, job, key, config);
  job.require(program.gpu == &gpu, "the program is for another GPU");
  const aco::Binary binary =
      aco::generate_code(program, job.context().debug, job.context().dumps, job.route());
  config.wave_size = program.wave_size;
  // Shared VGPRs must follow the last one that allocation knew of.
  config.vgprs = program.has_shared_vgprs
                     ? binary.vgprs
                     : std::max(binary.vgprs, input_vgprs(gpu, job.stage(), config));
  config.shared_vgprs = program.shared_vgprs();
  config.sgprs =
      gpu.can.allocates_sgprs ? aco::allocated_sgprs(program, binary.sgprs) : binary.sgprs;
  config.lds_bytes = program.lds_bytes;
  config.scratch_bytes_per_lane = binary.scratch_bytes_per_lane;
  return binary;
}

}  // namespace

CompiledShader compile_stage(const Gpu& gpu, StageJob& job, const PipelineKey& key) {
  ShaderConfig config;
  ConstantData data;
  job.keep("config", config);
  job.keep("data", data, Phase::assembly);
  check_edited(gpu, job, config);

  aco::Binary binary;
  if (job.phase() == Phase::assembly) {
    binary.assembled = job.parse([&](std::string_view text) {
      return aco::reassemble(text, gpu, config.wave_size, data.words, job.arena());
    });
  } else {
    binary = generate(gpu, job, key, config);
    if (!job.gives_code()) return {};
  }
  const aco::Code& code = binary.assembled;
  data.words = code.data_words;
  job.finish([&] { return disassemble(code, gpu, config.wave_size); }, code.places,
             binary.statistics);
  return {config, code.words, binary.statistics};
}

CompiledShader compile_nir(const Gpu& gpu, const nir::Shader& input, const PipelineKey& key,
                           const nir::PassContext& context) {
  StageJob job(input, context, gpu.name);
  return compile_stage(gpu, job, key);
}

}  // namespace scoria::amd
