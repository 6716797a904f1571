#include "compiler/isel/machine.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "adreno/hw/pm4/pm4.h"
#include "adreno/lower/compile_nir.h"
#include "sim/adreno/compute.h"
#include "sim/core/job.h"

namespace scoria::test {
namespace {

using namespace adreno;

constexpr uint32_t kPrivateGranule = 512;

const Gpu& tested_gpu() {
  const char* name = std::getenv("SCORIA_GPU");
  const Gpu* found = find_gpu(name ? name : "a660");
  if (!found) throw std::runtime_error("SCORIA_GPU must name one Adreno GPU");
  return *found;
}

std::vector<uint32_t> constant_file(const CompiledShader& shader,
                                    std::span<const uint32_t> push_constants) {
  const ShaderConfig& config = shader.config;
  std::vector<uint32_t> words(size_t{config.constant_vec4s} * 4);
  const auto load = [&](ConstantRange range, std::span<const uint32_t> from) {
    std::copy_n(from.begin(), range.vec4s * 4, words.begin() + ptrdiff_t{range.first_vec4} * 4);
  };
  load(config.push_constants, push_constants);
  load(config.workgroup_count, std::array{1U, 1U, 1U, 0U});
  load(config.immediates, shader.code.subspan(config.immediates_offset / 4));
  return words;
}

sim::adreno::Dispatch dispatch_of(const ShaderConfig& config) {
  return {.stage = {.program_bytes = config.instruction_bytes,
                    .wave_size = config.wave_size,
                    .full_vec4s = config.full_vec4s,
                    .branch_stack = config.branch_stack,
                    .local_bytes = config.local_bytes,
                    .constant_vec4s = config.constant_vec4s},
          .workgroup_id_register = config.workgroup_id_register,
          .local_id_register = config.local_id_register,
          .workgroup_size = config.workgroup_size,
          .workgroups = {1, 1, 1}};
}

}  // namespace

std::vector<const char*> machine_modes() { return {"", "noopt"}; }

bool has_doubles() { return false; }

std::vector<uint32_t> compile_and_run(const nir::Shader& input, const nir::PassContext& context,
                                      std::span<const uint32_t> buffer,
                                      std::span<const uint32_t> push_constants) {
  static constexpr BindingLayout kBinding = {0, DescriptorKind::storage_buffer, 1, 0,
                                             kDescriptorBytes};
  PipelineKey key;
  key.sets[0].bindings = {&kBinding, 1};
  const Gpu& gpu = tested_gpu();
  const CompiledShader compiled = compile_nir(gpu, input, key, context);
  const ShaderConfig& config = compiled.config;

  Memory memory(uint64_t{1} << 32);
  sim::adreno::Dispatch dispatch = dispatch_of(config);
  pm4::StorageBufferDescriptor descriptor = {
      .texels_per_element = 1, .type = pm4::TextureType::buffer, .address = memory.add(buffer)};
  std::vector<uint32_t> slots;
  using enum pm4::Format;
  for (const pm4::Format format : {gpu.can.has_16bit_storage ? r16_uint : r32_uint, r8_uint}) {
    descriptor.format = format;
    descriptor.texels = low_word(buffer.size_bytes() / (format == r32_uint   ? 4
                                                        : format == r16_uint ? 2
                                                                             : 1));
    const auto words = descriptor.pack();
    slots.insert(slots.end(), words.begin(), words.end());
  }
  dispatch.stage.bindless_bases[0] = memory.add(slots);
  dispatch.stage.program_address = memory.add(compiled.code);
  const std::vector<uint32_t> constants = constant_file(compiled, push_constants);
  if (gpu.can.loads_constants_in_preamble) {
    dispatch.stage.offered_constants.assign(push_constants.begin(), push_constants.end());
  } else {
    dispatch.stage.constants = constants;
  }
  const auto describe = [](uint64_t address, uint32_t vec4s) {
    return std::bit_cast<uint64_t>(pm4::UniformBufferDescriptor{address, vec4s}.pack());
  };
  const uint64_t code = dispatch.stage.program_address;
  const std::array plain_buffers = {
      describe(code + config.constant_data_offset, config.constant_data_bytes / kVec4Bytes),
      describe(code + config.immediates_offset, config.immediates.vec4s),
      describe(memory.add(std::array{1U, 1U, 1U, 0U}), 1)};
  dispatch.stage.uniform_buffers = plain_buffers;
  dispatch.stage.early_preamble = config.early_preamble;

  sim::adreno::PrivateMemory& stack = dispatch.stage.private_memory;
  stack.bytes_per_fiber = align_up(config.private_bytes_per_fiber, kPrivateGranule);
  stack.bytes_per_core = stack.bytes_per_fiber * gpu.fibers_per_core;
  stack.address =
      memory.add(std::vector<uint32_t>(size_t{stack.bytes_per_core} / 4 * gpu.shader_cores));

  sim::Job job(memory.space(), {.budget = 10'000'000});
  sim::adreno::ComputeUnit(gpu).run(dispatch, job);
  return {memory.first_block(), memory.first_block() + buffer.size()};
}

}  // namespace scoria::test
