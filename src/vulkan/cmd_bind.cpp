// Binding pipelines, descriptors and constants, and dispatching with them.
#include "vulkan/api.h"
#include "vulkan/buffer.h"
#include "vulkan/command_buffer.h"
#include "vulkan/descriptor_set.h"
#include "vulkan/device.h"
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

template <typename Write>
void push_descriptors(VkCommandBuffer handle, VkPipelineBindPoint bind_point,
                      VkPipelineLayout layout_handle, uint32_t set, const Write& write) {
  CommandBuffer& commands = *CommandBuffer::from(handle);
  BindPoint& point = commands.bind_point(bind_point);
  const PipelineLayout& layout = *PipelineLayout::from(layout_handle);
  if (layout.pushed_size() == 0 || layout.pushed_size() > point.pushed.size()) return;
  const Descriptors descriptors{.hardware = commands.device().hardware(),
                                .bindings = layout.pushed_bindings(),
                                .bytes = std::span(point.pushed).first(layout.pushed_size())};
  descriptors.write(layout.pushed_samplers());
  write(descriptors);
  point.state.set_addresses[set] = commands.stream().upload(descriptors.bytes);
  point.state.changed.sets = true;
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
  BoundState& state = CommandBuffer::from(handle)->bind_point(bind_point).state;
  const Shader* shader = &Pipeline::from(pipeline)->program().shader();
  if (std::exchange(state.shader, shader) != shader) state.changed.shader = true;
  if (const StaticState* fixed = Pipeline::from(pipeline)->static_state()) {
    fixed->apply(CommandBuffer::from(handle)->rendering().state());
  }
}

void api::CmdBindDescriptorSets(VkCommandBuffer handle, VkPipelineBindPoint bind_point,
                                VkPipelineLayout layout, uint32_t first_set, uint32_t set_count,
                                const VkDescriptorSet* sets, uint32_t offset_count,
                                const uint32_t* dynamic_offsets) {
  BoundState& state = CommandBuffer::from(handle)->bind_point(bind_point).state;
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

void api::CmdPushDescriptorSetKHR(VkCommandBuffer handle, VkPipelineBindPoint bind_point,
                                  VkPipelineLayout layout, uint32_t set, uint32_t count,
                                  const VkWriteDescriptorSet* writes) {
  push_descriptors(handle, bind_point, layout, set, [&](const Descriptors& descriptors) {
    for (const VkWriteDescriptorSet& write : std::span(writes, count)) descriptors.write(write);
  });
}

void api::CmdPushDescriptorSetWithTemplateKHR(VkCommandBuffer handle,
                                              VkDescriptorUpdateTemplate update,
                                              VkPipelineLayout layout, uint32_t set,
                                              const void* data) {
  push_descriptors(handle, UpdateTemplate::from(update)->bind_point(), layout, set,
                   [&](const Descriptors& descriptors) { descriptors.write(update, data); });
}

void api::CmdPushConstants(VkCommandBuffer handle, VkPipelineLayout, VkShaderStageFlags stages,
                           uint32_t offset, uint32_t size, const void* values) {
  if (uint64_t{offset} + size > kMaxPushConstantBytes) return;
  const auto push = [&](VkPipelineBindPoint bind_point) {
    BoundState& state = CommandBuffer::from(handle)->bind_point(bind_point).state;
    std::memcpy(state.push_constants.data() + offset / sizeof(uint32_t), values, size);
    state.changed.push_constants = true;
  };
  if (stages & VK_SHADER_STAGE_COMPUTE_BIT) push(VK_PIPELINE_BIND_POINT_COMPUTE);
  if (stages & VK_SHADER_STAGE_ALL_GRAPHICS) push(VK_PIPELINE_BIND_POINT_GRAPHICS);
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
