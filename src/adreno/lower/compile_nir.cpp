#include "adreno/lower/compile_nir.h"

#include "adreno/ir3/isel/select.h"
#include "adreno/ir3/pipeline.h"
#include "adreno/lower/target.h"

namespace scoria::adreno {
namespace {

constexpr uint32_t kWordBytes = 4;
constexpr uint32_t kInstructionGroupBytes = 128;
constexpr uint32_t kDataAlignment = 64;
constexpr uint32_t kConstantLengthUnit = 4;

void describe_selection(const ir3::Selection& selection, ShaderConfig& config) {
  if (selection.reads_local_id) config.local_id_register = ir3::kLocalIdRegister;
  if (selection.reads_workgroup_id) config.workgroup_id_register = ir3::kWorkgroupIdRegister;
  config.bindless_bases = selection.bindless_bases;
  config.uses_uniform_buffers = selection.uses_uniform_buffers;
  config.uses_storage_buffers = selection.uses_storage_buffers;
  config.immediates = {static_cast<uint16_t>(selection.first_immediate_vec4),
                       static_cast<uint16_t>(selection.immediates.size_bytes() / kVec4Bytes)};
}

// The immediates, then the constant data. The offsets count from the start of this.
std::span<const uint32_t> lay_out_data(const nir::Shader& shader, const ir3::Selection& selection,
                                       ShaderConfig& config) {
  Vec<uint32_t> data(shader.arena());
  data.append(selection.immediates);
  if (selection.reads_constant_data) {
    data.resize(align_up(data.size(), kDataAlignment / kWordBytes));
    config.constant_data_offset = data.size() * kWordBytes;
    data.append(shader.interface.constant_data);
    data.resize(align_up(data.size(), kVec4Bytes / kWordBytes));
    config.constant_data_bytes = data.size() * kWordBytes - config.constant_data_offset;
  }
  return {data.data(), data.size()};
}

void describe_binary(const ir3::Binary& binary, ShaderConfig& config) {
  config.wave_size = binary.wave_size;
  config.full_vec4s = binary.register_vec4s;
  config.branch_stack = binary.branch_stack;
  config.private_bytes_per_fiber = binary.private_bytes_per_fiber;
  config.instruction_bytes = binary.instruction_groups * kInstructionGroupBytes;
  config.immediates_offset = binary.constant_data_offset;
  config.constant_data_offset += binary.constant_data_offset;
}

bool may_double(const nir::Interface& interface, const Target& target, DebugFlags debug) {
  if (target.observes_subgroups() || debug.has(DebugFlag::wave64)) return false;
  return interface.stage == Stage::fragment ||
         interface.workgroup_invocations() > target.subgroup_size();
}

}  // namespace

CompiledStage compile_lowered(const Gpu& gpu, const nir::Shader& shader, const Target& target,
                              const nir::PassContext& context, ShaderConfig& config) {
  ir3::Program program(shader.arena(), gpu);
  program.wave_size = target.subgroup_size();
  program.may_double = may_double(shader.interface, target, context.debug);
  const ir3::Selection selection =
      ir3::select_instructions(shader, target.arguments(), context.gate, program);
  describe_selection(selection, config);
  program.constant_data = lay_out_data(shader, selection, config);
  config.constant_vec4s = align_up(program.constant_vec4s, kConstantLengthUnit);
  config.local_bytes = program.local_bytes;

  const ir3::Binary binary = ir3::generate_code(program, context.debug, context.dumps);
  describe_binary(binary, config);
  CompiledStage stage = {binary.code, binary.statistics, binary.reads_varyings,
                         selection.prefetches};
  const uint8_t* first_register = binary.output_registers.data();
  for (unsigned location = 0; location < nir::kLocationCount; ++location) {
    const uint8_t mask = selection.outputs.masks[location];
    if (mask != 0) stage.outputs[location] = {*first_register++, mask};
  }
  return stage;
}

CompiledShader compile_nir(const Gpu& gpu, const nir::Shader& input, const PipelineKey& key,
                           const nir::PassContext& context) {
  ShaderConfig config = {.workgroup_size = input.interface.workgroup_size};
  Target target(key, config);
  const nir::Shader shader = nir::optimize(input, target, context);
  const CompiledStage stage = compile_lowered(gpu, shader, target, context, config);
  return {config, stage.code, stage.statistics};
}

}  // namespace scoria::adreno
