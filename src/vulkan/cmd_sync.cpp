// Barriers and events.
#include "vulkan/api.h"
#include "vulkan/command_buffer.h"
#include "vulkan/event.h"

namespace scoria::vk {
namespace {

template <typename Barrier>
void add_access(Dependency& dependency, const Barrier* barriers, uint32_t count) {
  for (const Barrier& barrier : std::span(barriers, count)) {
    dependency.source_access |= barrier.srcAccessMask;
    dependency.destination_access |= barrier.dstAccessMask;
  }
}

}  // namespace

void api::CmdPipelineBarrier(VkCommandBuffer handle, VkPipelineStageFlags source_stages,
                             VkPipelineStageFlags destination_stages, VkDependencyFlags,
                             uint32_t memory_count, const VkMemoryBarrier* memory_barriers,
                             uint32_t buffer_count, const VkBufferMemoryBarrier* buffer_barriers,
                             uint32_t image_count, const VkImageMemoryBarrier* image_barriers) {
  Dependency dependency{.source_stages = source_stages, .destination_stages = destination_stages};
  add_access(dependency, memory_barriers, memory_count);
  add_access(dependency, buffer_barriers, buffer_count);
  add_access(dependency, image_barriers, image_count);
  CommandBuffer::from(handle)->encoder().barrier(dependency);
}

void api::CmdSetEvent(VkCommandBuffer handle, VkEvent event, VkPipelineStageFlags) {
  CommandBuffer::from(handle)->encoder().signal_word(Event::from(event)->address(), Event::kSet);
}

void api::CmdResetEvent(VkCommandBuffer handle, VkEvent event, VkPipelineStageFlags) {
  CommandBuffer::from(handle)->encoder().signal_word(Event::from(event)->address(), Event::kReset);
}

void api::CmdWaitEvents(VkCommandBuffer handle, uint32_t event_count, const VkEvent* events,
                        VkPipelineStageFlags source_stages, VkPipelineStageFlags destination_stages,
                        uint32_t memory_count, const VkMemoryBarrier* memory_barriers,
                        uint32_t buffer_count, const VkBufferMemoryBarrier* buffer_barriers,
                        uint32_t image_count, const VkImageMemoryBarrier* image_barriers) {
  Encoder& encoder = CommandBuffer::from(handle)->encoder();
  for (VkEvent event : std::span(events, event_count)) {
    encoder.wait_for_word(Event::from(event)->address(), Event::kSet);
  }
  CmdPipelineBarrier(handle, source_stages, destination_stages, 0, memory_count, memory_barriers,
                     buffer_count, buffer_barriers, image_count, image_barriers);
}

}  // namespace scoria::vk
