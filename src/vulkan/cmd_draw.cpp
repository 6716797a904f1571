// Vertex and index buffers, and draws.
#include "vulkan/api.h"
#include "vulkan/buffer.h"
#include "vulkan/command_buffer.h"

namespace scoria::vk {
namespace {

void draw(VkCommandBuffer handle, const Draw& draw) {
  const bool is_empty = draw.indirect.address ? draw.indirect.draw_count == 0
                                              : draw.count == 0 || draw.instance_count == 0;
  if (!is_empty) CommandBuffer::from(handle)->rendering().draw(draw);
}

uint64_t address_in(VkBuffer buffer, VkDeviceSize offset) {
  return Buffer::from(buffer)->address() + offset;
}

// Vulkan ignores the stride of a single draw.
void draw_indirect(VkCommandBuffer handle, bool indexed, Draw::Indirect indirect) {
  if (indirect.draw_count == 1) {
    indirect.stride =
        indexed ? sizeof(VkDrawIndexedIndirectCommand) : sizeof(VkDrawIndirectCommand);
  }
  draw(handle, {.indexed = indexed, .indirect = indirect});
}

uint32_t index_bytes(VkIndexType type) {
  if (type == VK_INDEX_TYPE_UINT8_EXT) return sizeof(uint8_t);
  return type == VK_INDEX_TYPE_UINT16 ? sizeof(uint16_t) : sizeof(uint32_t);
}

}  // namespace

void api::CmdBindIndexBuffer(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset,
                             VkIndexType type) {
  GraphicsState& state = CommandBuffer::from(handle)->rendering().state();
  state.index_buffer = {buffer ? Buffer::from(buffer)->range(offset, VK_WHOLE_SIZE) : BufferRange{},
                        index_bytes(type)};
  state.changed.add(StateGroup::index_buffer);
}

void api::CmdBindVertexBuffers(VkCommandBuffer handle, uint32_t first, uint32_t count,
                               const VkBuffer* buffers, const VkDeviceSize* offsets) {
  CmdBindVertexBuffers2(handle, first, count, buffers, offsets, nullptr, nullptr);
}

void api::CmdBindVertexBuffers2(VkCommandBuffer handle, uint32_t first, uint32_t count,
                                const VkBuffer* buffers, const VkDeviceSize* offsets,
                                const VkDeviceSize* sizes, const VkDeviceSize* strides) {
  GraphicsState& state = CommandBuffer::from(handle)->rendering().state();
  for (size_t i = 0; i < count && first + i < kMaxVertexBindings; ++i) {
    VertexBuffer& bound = state.vertex_buffers[first + i];
    const Buffer* buffer = Buffer::from(buffers[i]);
    bound.range =
        buffer ? buffer->range(offsets[i], sizes ? sizes[i] : VK_WHOLE_SIZE) : BufferRange{};
    if (strides) bound.stride = static_cast<uint32_t>(strides[i]);
  }
  state.changed.add(StateGroup::vertex_buffers);
}

void api::CmdDraw(VkCommandBuffer handle, uint32_t count, uint32_t instance_count, uint32_t first,
                  uint32_t first_instance) {
  draw(handle, {.count = count,
                .instance_count = instance_count,
                .first = first,
                .first_instance = first_instance});
}

void api::CmdDrawIndexed(VkCommandBuffer handle, uint32_t count, uint32_t instance_count,
                         uint32_t first, int32_t vertex_offset, uint32_t first_instance) {
  draw(handle, {.indexed = true,
                .count = count,
                .instance_count = instance_count,
                .first = first,
                .vertex_offset = vertex_offset,
                .first_instance = first_instance});
}

void api::CmdDrawIndirect(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset,
                          uint32_t count, uint32_t stride) {
  draw_indirect(handle, false, {address_in(buffer, offset), count, stride});
}

void api::CmdDrawIndexedIndirect(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset,
                                 uint32_t count, uint32_t stride) {
  draw_indirect(handle, true, {address_in(buffer, offset), count, stride});
}

void api::CmdDrawIndirectCount(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset,
                               VkBuffer count, VkDeviceSize count_offset, uint32_t most,
                               uint32_t stride) {
  draw_indirect(handle, false,
                {address_in(buffer, offset), most, stride, address_in(count, count_offset)});
}

void api::CmdDrawIndexedIndirectCount(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset,
                                      VkBuffer count, VkDeviceSize count_offset, uint32_t most,
                                      uint32_t stride) {
  draw_indirect(handle, true,
                {address_in(buffer, offset), most, stride, address_in(count, count_offset)});
}

}  // namespace scoria::vk
