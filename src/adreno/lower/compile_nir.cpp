#include "adreno/lower/compile_nir.h"

#include <fmt/core.h>

#include "adreno/ir3/isel/select.h"
#include "adreno/ir3/pipeline.h"
#include "adreno/ir3/text.h"
#include "adreno/lower/discards.h"
#include "adreno/lower/target.h"
#include "compiler/nir/descriptors.h"

namespace scoria {
namespace {

// What lowering hands on to selection.
struct Lowered {
  ir3::Arguments arguments;
  uint32_t subgroup_size = adreno::kSubgroupSize;
  bool observes_subgroups = false;
};

// What selection hands on to the description of a graphics stage.
struct Selected {
  nir::IoSlots outputs;
  adreno::Prefetches prefetches = {};
};

// What follows the instructions, and is not in their listing.
struct Data {
  std::span<const uint32_t> words;
};

}  // namespace

SCORIA_STATE(ir3::Input, position, reg_class);
SCORIA_STATE(ir3::Arguments, constant_vec4s, inputs, allows_prefetches, push_vec4s);
SCORIA_STATE(nir::IoSlots, masks);
SCORIA_STATE(Lowered, arguments, subgroup_size, observes_subgroups);
SCORIA_STATE(Selected, outputs, prefetches);
SCORIA_STATE(Data, words);

}  // namespace scoria

namespace scoria::adreno {
namespace {

constexpr uint32_t kWordBytes = 4;
constexpr uint32_t kDataAlignment = 64;
constexpr uint32_t kConstantLengthUnit = 4;
static_assert(static_cast<uint32_t>(PlainBuffer::immediates) == ir3::kImmediatesBuffer);

// As in Turnip, which never runs a vertex shader with fewer than 8.
uint32_t least_constant_vec4s(const Gpu& gpu, Stage stage) {
  if (stage == Stage::vertex) return 2 * kConstantLengthUnit;
  return stage == Stage::fragment && gpu.can.needs_fragment_constants ? kConstantLengthUnit : 0;
}

void describe_selection(const ir3::Selection& selection, ShaderConfig& config) {
  if (selection.reads_local_id) config.local_id_register = ir3::kLocalIdRegister;
  if (selection.reads_workgroup_id) config.workgroup_id_register = ir3::kWorkgroupIdRegister;
  config.bindless_bases = selection.bindless_bases;
  config.plain_buffers = selection.plain_buffers;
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
  if (config.reads(PlainBuffer::constant_data)) {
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
  config.early_preamble = binary.early_preamble;
  config.private_bytes_per_fiber = binary.private_bytes_per_fiber;
}

// The offsets have counted from the end of the instructions that the config had.
void place_data(const ir3::Code& code, ShaderConfig& config) {
  const uint32_t bytes = code.padded_words * kWordBytes;
  config.constant_data_offset += bytes - config.instruction_bytes;
  config.instruction_bytes = config.immediates_offset = bytes;
}

bool may_double(const nir::Interface& interface, const Lowered& lowered, const DebugFlags& debug) {
  if (lowered.observes_subgroups || debug.has(DebugFlag::wave64)) return false;
  return interface.stage == Stage::fragment ||
         interface.workgroup_invocations() > lowered.subgroup_size;
}

Lowered lower(const Gpu& gpu, StageJob& job, const PipelineKey& key, ShaderConfig& config,
              StageInputs* inputs) {
  const nir::Shader& input = job.linked().shader;
  const bool prepares = inputs && job.step() == kLinkStep;
  config.workgroup_size = input.interface.workgroup_size;
  Target target(gpu, key, config, inputs);
  job.lower(prepares ? prepare_discards(input, job.context()) : input, target);
  return {target.arguments(), target.subgroup_size(), target.observes_subgroups()};
}

bool computes_in_64_bits(const nir::Shader& shader, nir::Value value) {
  using enum nir::Op;
  const nir::Op op = shader.op(value);
  if (!info(op).is(nir::kTraitAlu) || op == join_words || op == upper_word) return false;
  const auto is_wide = [&](nir::Value used) { return shader.type(used).bits() == 64; };
  return is_wide(value) || (op != u2u && is_wide(shader.source(value, 0)));
}

// What lowering leaves for certain, and selection relies on.
void check_lowered(const Gpu& gpu, const StageJob& job, const nir::Shader& shader,
                   const Lowered& lowered) {
  constexpr uint32_t kConstantWords = ir3::kMaxConstantVec4s * kVec4Bytes / sizeof(uint32_t);
  job.require(shader.interface.shared_bytes <= gpu.local_memory_bytes,
              "there is not so much shared memory");
  job.require(!lowered.arguments.allows_prefetches || !lowered.arguments.inputs.empty(),
              "prefetches need an input");
  for (const nir::Op op : {nir::Op::load_table, nir::Op::load_constant_data, nir::Op::subgroup_id,
                           nir::Op::subgroup_size}) {
    job.require(!shader.ops().contains(op), fmt::format("lowering leaves no {}", info(op).name));
  }
  for (const nir::Value value : values(shader)) {
    const nir::Op op = shader.op(value);
    job.require(op != nir::Op::extract || shader.type(shader.source(value, 0)).components() > 1,
                "after lowering, extract takes a vector");
    job.require(!computes_in_64_bits(shader, value),
                "after lowering, 64 bits are only split and joined, and Adreno has no doubles");
    job.require(op != nir::Op::argument || shader[value].immediate() < kConstantWords,
                "an argument lies beyond the constant file");
    for (const nir::Value descriptor : shader.sources(value).first(descriptor_count(op))) {
      const bool is_pair =
          shader.op(descriptor) == nir::Op::vec && shader.type(descriptor) == nir::Type(32, 2);
      job.require(is_pair && shader.is_constant(shader.source(descriptor, 0)) &&
                      shader[shader.source(descriptor, 0)].bits() <= ir3::kNotBindless,
                  "a descriptor is a vec of a constant base, up to 7, and a slot");
    }
  }
}

ir3::Program select(const Gpu& gpu, StageJob& job, const Lowered& lowered, ShaderConfig& config,
                    Selected& selected) {
  const nir::Shader shader = job.finish_lowering();
  if (job.context().debug.has(DebugFlag::validate)) check_lowered(gpu, job, shader, lowered);
  ir3::Program program(job.arena(), gpu);
  program.wave_size = lowered.subgroup_size;
  program.may_double = may_double(shader.interface, lowered, job.context().debug);
  const ir3::Selection selection =
      ir3::select_instructions(shader, lowered.arguments, job.selection_gate(), program);
  describe_selection(selection, config);
  program.constant_data = lay_out_data(shader, selection, config);
  selected = {selection.outputs, selection.prefetches};
  return program;
}

StageResult result_of(const StageJob& job, const ir3::Binary& binary, const Selected& selected) {
  StageResult result = {binary.reads_varyings, selected.prefetches};
  size_t count = 0;
  for (unsigned location = 0; location < nir::kLocationCount; ++location) {
    const uint8_t mask = selected.outputs.masks[location];
    if (mask == 0) continue;
    job.require(count < binary.output_registers.size(), "`end` lacks an operand for an output");
    result.outputs[location] = {binary.output_registers[count++], mask};
  }
  return result;
}

void check_edited(const StageJob& job, const Lowered& lowered, const ShaderConfig& config) {
  for (const uint32_t fibers : {lowered.subgroup_size, config.wave_size}) {
    job.require(fibers == kSubgroupSize || fibers == 2 * kSubgroupSize,
                "a wave has 64 or 128 fibers");
  }
  job.require(config.full_vec4s <= ir3::isa::kRegisterCount / 4, "there are too many registers");
  job.require(config.push_constants.vec4s * kVec4Bytes <= kMaxPushConstantBytes,
              "there are too many push constants");
}

}  // namespace

CompiledShader compile_stage(const Gpu& gpu, StageJob& job, const PipelineKey& key,
                             ShaderConfig& config, StageInputs* inputs,
                             const std::function<void(const StageResult&)>& describe) {
  Lowered lowered;
  Selected selected;
  Data data;
  job.keep("lowered", lowered, Phase::lowered, Phase::lowered);
  job.keep("selected", selected, Phase::ir, Phase::ir);
  job.keep("data", data, Phase::assembly);
  check_edited(job, lowered, config);
  if (job.phase() < Phase::lowered) lowered = lower(gpu, job, key, config, inputs);

  ir3::Binary binary;
  if (job.phase() == Phase::assembly) {
    binary.assembled = job.parse([&](std::string_view text) {
      return ir3::reassemble(gpu.generation, text, data.words, job.arena());
    });
  } else {
    const auto parse = [&](std::string_view text) { return ir3::parse(job.arena(), text); };
    ir3::Program program =
        job.phase() == Phase::ir ? job.parse(parse) : select(gpu, job, lowered, config, selected);
    job.require(program.gpu == &gpu, "the program is for another GPU");
    binary = ir3::generate_code(program, job.context().debug, job.context().dumps, job.route());
    if (!job.gives_code()) return {};
    config.constant_vec4s = std::max(align_up(program.constant_vec4s, kConstantLengthUnit),
                                     least_constant_vec4s(gpu, program.stage));
    config.local_bytes = program.local_bytes;
    data.words = program.constant_data;
    describe_binary(binary, config);
    if (describe) describe(result_of(job, binary, selected));
  }
  const ir3::Code& code = binary.assembled;
  place_data(code, config);
  job.finish([&] { return disassemble(code); }, code.places, binary.statistics);
  return {config, code.words, binary.statistics};
}

CompiledShader compile_compute(const Gpu& gpu, StageJob& job, const PipelineKey& key) {
  ShaderConfig config;
  job.keep("config", config);
  return compile_stage(gpu, job, key, config, nullptr, {});
}

CompiledShader compile_nir(const Gpu& gpu, const nir::Shader& input, const PipelineKey& key,
                           const nir::PassContext& context) {
  StageJob job(optimize_neutrally(input, context), context, gpu.name);
  return compile_compute(gpu, job, key);
}

}  // namespace scoria::adreno
