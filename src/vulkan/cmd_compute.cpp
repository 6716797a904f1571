// Binding state, and dispatching with it.
#include "vulkan/api.h"
#include "vulkan/buffer.h"
#include "vulkan/command_buffer.h"
#include "vulkan/descriptor_set.h"
#include "vulkan/pipeline.h"
#include "vulkan/pipeline_layout.h"

namespace scoria::vk {
namespace {

// Takes an offset from the front of `offsets` for each dynamic buffer of the set.
void bind_dynamic_buffers(BoundState& state, const DescriptorSet& set, size_t first,
                          std::span<const uint32_t>& offsets) {
  size_t index = first;
  for (DynamicBuffer buffer : set.dynamic_buffers()) {
    if (offsets.empty() || index >= kMaxDynamicBuffers) return;
    if (buffer.range.address != 0) buffer.range.address += offsets.front();
    offsets = offsets.subspan(1);
    state.dynamic_buffers[index++] = buffer;
    state.changed.dynamic_buffers = true;
  }
}

void dispatch(VkCommandBuffer handle, const Grid& grid) {
  CommandBuffer& commands = *CommandBuffer::from(handle);
  BoundState& state = commands.compute_state();
  if (!state.shader) return;
  commands.encoder().dispatch(state, grid);
  state.changed = Changes::none();
  commands.end_operation();
}

}  // namespace

void api::CmdBindPipeline(VkCommandBuffer handle, VkPipelineBindPoint bind_point,
                          VkPipeline pipeline) {
  if (bind_point != VK_PIPELINE_BIND_POINT_COMPUTE) return;
  BoundState& state = CommandBuffer::from(handle)->compute_state();
  const Shader* shader = &Pipeline::from(pipeline)->shader();
  if (std::exchange(state.shader, shader) != shader) state.changed.shader = true;
}

void api::CmdBindDescriptorSets(VkCommandBuffer handle, VkPipelineBindPoint bind_point,
                                VkPipelineLayout layout, uint32_t first_set, uint32_t set_count,
                                const VkDescriptorSet* sets, uint32_t offset_count,
                                const uint32_t* dynamic_offsets) {
  if (bind_point != VK_PIPELINE_BIND_POINT_COMPUTE) return;
  BoundState& state = CommandBuffer::from(handle)->compute_state();
  std::span<const uint32_t> offsets(dynamic_offsets, offset_count);
  for (size_t i = 0; i < set_count && first_set + i < kMaxDescriptorSets; ++i) {
    const DescriptorSet* set = DescriptorSet::from(sets[i]);
    if (!set) continue;
    const SetLayout& set_layout = PipelineLayout::from(layout)->sets()[first_set + i];
    state.set_addresses[first_set + i] = set->address();
    state.changed.sets = true;
    bind_dynamic_buffers(state, *set, set_layout.first_dynamic_buffer, offsets);
  }
}

void api::CmdPushConstants(VkCommandBuffer handle, VkPipelineLayout, VkShaderStageFlags stages,
                           uint32_t offset, uint32_t size, const void* values) {
  if (!(stages & VK_SHADER_STAGE_COMPUTE_BIT)) return;
  if (uint64_t{offset} + size > kMaxPushConstantBytes) return;
  BoundState& state = CommandBuffer::from(handle)->compute_state();
  std::memcpy(state.push_constants.data() + offset / sizeof(uint32_t), values, size);
  state.changed.push_constants = true;
}

void api::CmdDispatch(VkCommandBuffer handle, uint32_t x, uint32_t y, uint32_t z) {
  CmdDispatchBase(handle, 0, 0, 0, x, y, z);
}

void api::CmdDispatchBase(VkCommandBuffer handle, uint32_t base_x, uint32_t base_y, uint32_t base_z,
                          uint32_t x, uint32_t y, uint32_t z) {
  if (x == 0 || y == 0 || z == 0) return;
  dispatch(handle, {.base = {base_x, base_y, base_z}, .count = {x, y, z}});
}

void api::CmdDispatchIndirect(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset) {
  dispatch(handle, {.indirect_address = Buffer::from(buffer)->address() + offset});
}

}  // namespace scoria::vk
