#include "compiler/isel/machine.h"

#include <cstdlib>
#include <stdexcept>

#include "amd/aco/isel/rules.h"
#include "amd/lower/compile_nir.h"
#include "sim/amd/compute.h"
#include "sim/core/job.h"
#include "util/bits.h"

namespace scoria::test {
namespace {

constexpr uint32_t kScratchWaves = 32;

const amd::Gpu& gpu() {
  const char* name = std::getenv("SCORIA_GPU");
  const amd::Gpu* found = amd::find_gpu(name ? name : "gfx1030");
  if (!found) throw std::runtime_error("SCORIA_GPU must name one AMD GPU");
  return *found;
}

sim::amd::Program program_of(const amd::ShaderConfig& config) {
  return {.wave_size = config.wave_size,
          .vgprs = align_up(std::max(config.vgprs, 1U), 256 / config.wave_size),
          .shared_vgprs = config.shared_vgprs,
          .lds_bytes = align_up(config.lds_bytes, 512),
          .float_mode = config.float_mode,
          .dx10_clamp = true,
          .user_sgpr_count = config.user_sgpr_count,
          .user_data_written = static_cast<uint32_t>(low_mask(config.user_sgpr_count)),
          .scratch_enabled = config.scratch_bytes_per_lane != 0,
          .scratch_bytes_per_wave = align_up(config.scratch_bytes_per_lane * config.wave_size,
                                             gpu().can.scratch_granule_bytes),
          .scratch_waves = kScratchWaves};
}

sim::amd::Dispatch dispatch_of(const amd::ShaderConfig& config) {
  return {.program = program_of(config),
          .workgroup_id_enabled = config.needs_workgroup_id,
          .workgroup_info_enabled = config.needs_workgroup_info,
          .local_id_dimensions = config.local_id_dimensions,
          .workgroup_size = config.workgroup_size,
          .last_workgroup_size = config.workgroup_size,
          .end_workgroup = {1, 1, 1}};
}

PipelineKey one_buffer_key(uint32_t subgroup_size) {
  static constexpr BindingLayout kBinding = {0, DescriptorKind::storage_buffer, 1, 0,
                                             amd::kBufferDescriptorBytes};
  PipelineKey key = {.robust_buffer_access = true, .subgroup_size = subgroup_size};
  key.sets[0].bindings = {&kBinding, 1};
  return key;
}

}  // namespace

std::vector<const char*> machine_modes() {
  if (!gpu().can.has_wave32) return {"wave64", "wave64,noopt"};
  return {"wave64", "wave32", "wave64,noopt", "wave32,noopt"};
}

bool has_doubles() { return true; }

std::vector<uint32_t> compile_and_run(const nir::Shader& input, const nir::PassContext& context,
                                      std::span<const uint32_t> buffer,
                                      std::span<const uint32_t> push_constants) {
  const PipelineKey key = one_buffer_key(context.debug.has(DebugFlag::wave32) ? 32 : 64);
  const amd::CompiledShader shader =
      amd::compile_nir(gpu(), optimize_neutrally(input, context), key, context);
  Memory memory(uint64_t{amd::kPointerHighWord} << 32);
  sim::amd::Dispatch dispatch = dispatch_of(shader.config);
  sim::amd::Program& program = dispatch.program;
  const uint64_t data = memory.add(buffer);
  const uint64_t set =
      memory.add(std::array{low_word(data), high_word(data) & 0xffff, low_word(buffer.size_bytes()),
                            aco::isel::selection_rules(gpu()).raw_buffer_word});
  const uint64_t table = memory.add(push_constants);
  const uint64_t scratch =
      memory.add(std::vector<uint32_t>(program.scratch_bytes_per_wave / 4 * kScratchWaves));
  program.gpu = &gpu();
  if (gpu().can.allocates_sgprs) program.sgprs = shader.config.sgprs;
  if (gpu().can.sets_up_scratch) program.scratch_base = scratch & low_mask(sim::kAddressBits);
  program.address = memory.add(shader.code) & low_mask(sim::kAddressBits);

  for (uint32_t sgpr = 0; sgpr < program.user_sgpr_count; ++sgpr) {
    using Kind = amd::UserSgpr::Kind;
    const auto [kind, index] = shader.config.user_sgprs[sgpr];
    uint32_t& word = program.user_data[sgpr];
    if (kind == Kind::scratch_address) word = low_word(scratch >> (32 * index));
    if (kind == Kind::descriptor_set) word = low_word(set);
    if (kind == Kind::push_constant_table) word = low_word(table);
    if (kind == Kind::push_constant_word) word = push_constants[index];
    if (kind == Kind::workgroup_count) word = 1;
  }
  sim::Job job(memory.space(), {.budget = 10'000'000});
  sim::amd::ComputeUnit(gpu()).run(dispatch, job);
  return {memory.first_block(), memory.first_block() + buffer.size()};
}

}  // namespace scoria::test
