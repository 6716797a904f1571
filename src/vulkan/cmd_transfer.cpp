// Fills, copies and updates of buffers.
#include "vulkan/api.h"
#include "vulkan/buffer.h"
#include "vulkan/command_buffer.h"

namespace scoria::vk {
namespace {

template <typename Region>
void copy_regions(VkCommandBuffer handle, VkBuffer source, VkBuffer destination,
                  std::span<const Region> regions) {
  const CommandBuffer& commands = *CommandBuffer::from(handle);
  for (const Region& region : regions) {
    if (region.size == 0) continue;
    commands.encoder().copy(Buffer::from(destination)->address() + region.dstOffset,
                            Buffer::from(source)->address() + region.srcOffset, region.size);
  }
  commands.end_operation();
}

}  // namespace

void api::CmdFillBuffer(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset,
                        VkDeviceSize size, uint32_t value) {
  const CommandBuffer& commands = *CommandBuffer::from(handle);
  const BufferRange range = Buffer::from(buffer)->range(offset, size);
  const uint64_t whole_words = range.size - range.size % sizeof(uint32_t);
  if (whole_words == 0) return;
  commands.encoder().fill(range.address, whole_words, value);
  commands.end_operation();
}

void api::CmdCopyBuffer(VkCommandBuffer handle, VkBuffer source, VkBuffer destination,
                        uint32_t count, const VkBufferCopy* regions) {
  copy_regions(handle, source, destination, std::span(regions, count));
}

void api::CmdCopyBuffer2(VkCommandBuffer handle, const VkCopyBufferInfo2* info) {
  copy_regions(handle, info->srcBuffer, info->dstBuffer,
               std::span(info->pRegions, info->regionCount));
}

void api::CmdUpdateBuffer(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset,
                          VkDeviceSize size, const void* data) {
  if (size == 0) return;
  CommandBuffer& commands = *CommandBuffer::from(handle);
  const uint64_t source = commands.stream().upload({static_cast<const std::byte*>(data), size});
  commands.encoder().copy(Buffer::from(buffer)->address() + offset, source, size);
  commands.end_operation();
}

}  // namespace scoria::vk
