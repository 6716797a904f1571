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
    emit(packets::bind_compute_shader(gpu_, state.shader->address, config,
                                      find_private_memory(config)));
  }
  if (changed.sets) {
    emit(packets::set_bindless_bases(gpu_, Pipe::compute, 0,
                                     std::span(state.set_addresses).first(kMaxBoundSets)));
  }
  if ((changed.shader || changed.dynamic_buffers) &&
      (config.bindless_bases & 1 << kDynamicBufferBase)) {
    const uint64_t table = upload_dynamic_buffers(state);
    emit(packets::set_bindless_bases(gpu_, Pipe::compute, kDynamicBufferBase, {&table, 1}));
  }
  if (changed.shader || changed.push_constants) {
    if (gpu_.can.loads_constants_in_preamble) {
      share_push_constants(state, config.push_constants.vec4s);
    } else {
      emit(packets::load_constants(kStage, config.push_constants, state.push_constants));
    }
  }
  load_vector(kStage, config, PlainBuffer::base_workgroup, config.base_workgroup, grid.base);
  if (grid.indirect_address != 0) {
    load_indirect_count(config, grid.indirect_address);
  } else {
    load_vector(kStage, config, PlainBuffer::workgroup_count, config.workgroup_count, grid.count);
  }
  emit(packets::launch(gpu_, config, grid));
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
    table[i] = packets::buffer_descriptor(gpu_, state.dynamic_buffers[i].type,
                                          state.dynamic_buffers[i].range);
  }
  return stream_.upload(std::as_bytes(std::span(table).first(count)));
}

void Encoder::share_push_constants(const vk::BoundState& state, uint32_t vec4s) {
  if (vec4s == 0) return;
  emit(ops_for(gpu_).program.share_constants(
      std::span(state.push_constants).first(size_t{vec4s} * 4)));
}

void Encoder::load_vector(pm4::StateBlock stage, const ShaderConfig& config, PlainBuffer buffer,
                          ConstantRange range, const std::array<uint32_t, 3>& values) {
  const std::array words = {values[0], values[1], values[2], 0U};
  if (config.reads(buffer)) {
    emit(packets::set_plain_buffer(stage, buffer, stream_.upload(std::as_bytes(std::span(words))),
                                   1));
  } else if (range.vec4s != 0) {
    emit(packets::load_constants(stage, range, words));
  }
}

// Constants load only from an aligned vec4, so counts that lie elsewhere are copied to one.
void Encoder::load_indirect_count(const ShaderConfig& config, uint64_t address) {
  const bool is_buffer = config.reads(PlainBuffer::workgroup_count);
  if (!is_buffer && config.workgroup_count.vec4s == 0) return;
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
  emit(is_buffer ? packets::set_plain_buffer(kStage, PlainBuffer::workgroup_count, address, 1)
                 : packets::load_constants(kStage, config.workgroup_count, {}, address));
}

}  // namespace scoria::adreno
