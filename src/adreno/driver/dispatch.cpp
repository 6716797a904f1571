// Gives a shader what compile.h promises it, and launches it.
#include <algorithm>
#include <utility>

#include "adreno/driver/encoder.h"

namespace scoria::adreno {
namespace {

constexpr pm4::StateBlock kStage = pm4::StateBlock::cs_shader;

}  // namespace

void Encoder::dispatch(const vk::BoundState& state, const vk::Grid& grid) {
  const auto& config = *static_cast<const ShaderConfig*>(state.shader->config);
  const vk::Changes changed = std::exchange(has_drawn_, false) ? vk::Changes() : state.changed;
  if (changed.shader) {
    emit(
        ops_.bind_compute_shader(gpu_, state.shader->address, config, find_private_memory(config)));
  }
  if (changed.sets) {
    emit(ops_.set_bindless_bases(0, std::span(state.set_addresses).first(kMaxBoundSets)));
  }
  if ((changed.shader || changed.dynamic_buffers) &&
      (config.bindless_bases & 1 << kDynamicBufferBase)) {
    const uint64_t table = upload_dynamic_buffers(state);
    emit(ops_.set_bindless_bases(kDynamicBufferBase, {&table, 1}));
  }
  if (changed.shader || changed.push_constants) {
    emit(load_constants(kStage, config.push_constants, state.push_constants));
  }
  load_vector(kStage, config.base_workgroup, grid.base);
  if (grid.indirect_address != 0) {
    load_indirect_count(config.workgroup_count, grid.indirect_address);
  } else {
    load_vector(kStage, config.workgroup_count, grid.count);
  }
  emit(ops_.launch(gpu_, config, grid));
}

// Sizes are powers of two, so that shaders of similar needs share a buffer.
PrivateMemory Encoder::find_private_memory(const ShaderConfig& config) {
  if (config.private_bytes_per_fiber == 0) return {};
  PrivateMemory memory{.bytes_per_fiber = std::max(std::bit_ceil(config.private_bytes_per_fiber),
                                                   pm4::kFiberGranuleBytes)};
  stream_.fail(scratch_.find(memory.bytes_per_fiber, gpu_.shader_cores * gpu_.fibers_per_core,
                             memory.address));
  return memory;
}

uint64_t Encoder::upload_dynamic_buffers(const vk::BoundState& state) {
  std::array<BufferSlots, vk::kMaxDynamicBuffers> table = {};
  const uint32_t count = state.shader->dynamic_buffer_count;
  for (uint32_t i = 0; i < count; ++i) {
    table[i] =
        ops_.buffer_descriptor(state.dynamic_buffers[i].type, state.dynamic_buffers[i].range);
  }
  return stream_.upload(std::as_bytes(std::span(table).first(count)));
}

void Encoder::load_vector(pm4::StateBlock stage, ConstantRange range,
                          const std::array<uint32_t, 3>& values) {
  emit(load_constants(stage, range, std::array{values[0], values[1], values[2], 0U}));
}

// Constants load only from an aligned vec4, so counts that lie elsewhere are copied to one.
void Encoder::load_indirect_count(ConstantRange range, uint64_t address) {
  if (range.vec4s == 0) return;
  if (address % kVec4Bytes != 0) {
    flush({.wait_for_idle = true});  // An earlier dispatch may still be loading from there.
    for (uint64_t offset = 0; offset < 3 * sizeof(uint32_t); offset += sizeof(uint32_t)) {
      emit(Packets().add(pm4::CpMemToMem{.destination = workspace() + offset},
                         std::array{low_word(address + offset), high_word(address + offset)}));
    }
    flush({.wait_for_memory_writes = true});
    flush({.invalidate_uche = true, .wait_for_idle = true});
    address = workspace();
  }
  emit(load_constants(kStage, range, {}, address));
}

}  // namespace scoria::adreno
