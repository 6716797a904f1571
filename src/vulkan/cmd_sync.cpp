// Barriers and events.
#include "util/bits.h"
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

struct Widening {
  VkFlags64 fine;
  VkFlags64 coarse;
};

constexpr Widening kStageWidenings[] = {
    {VK_PIPELINE_STAGE_2_COPY_BIT | VK_PIPELINE_STAGE_2_RESOLVE_BIT | VK_PIPELINE_STAGE_2_BLIT_BIT |
         VK_PIPELINE_STAGE_2_CLEAR_BIT,
     VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT},
    {VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT | VK_PIPELINE_STAGE_2_VERTEX_ATTRIBUTE_INPUT_BIT,
     VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT},
    {VK_PIPELINE_STAGE_2_PRE_RASTERIZATION_SHADERS_BIT, VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT},
    {VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
     VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT | VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT},
};

constexpr Widening kAccessWidenings[] = {
    {VK_ACCESS_2_SHADER_SAMPLED_READ_BIT | VK_ACCESS_2_SHADER_STORAGE_READ_BIT,
     VK_ACCESS_2_SHADER_READ_BIT},
    {VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT, VK_ACCESS_2_SHADER_WRITE_BIT},
    {VK_ACCESS_2_TRANSFER_READ_BIT, VK_ACCESS_2_TRANSFER_READ_BIT | VK_ACCESS_2_SHADER_READ_BIT},
    {VK_ACCESS_2_TRANSFER_WRITE_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT | VK_ACCESS_2_SHADER_WRITE_BIT},
};

// A bit above the first 32 that has no row becomes `everything`, which is slow but never wrong.
VkFlags64 widen(VkFlags64 mask, std::span<const Widening> widenings, VkFlags64 everything) {
  for (const Widening& row : widenings) {
    if (mask & row.fine) mask = (mask & ~row.fine) | row.coarse;
  }
  return high_word(mask) != 0 ? low_word(mask) | everything : mask;
}

VkPipelineStageFlags2 widen_stages(VkPipelineStageFlags2 stages) {
  return widen(stages, kStageWidenings, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
}

VkAccessFlags2 widen_access(VkAccessFlags2 access) {
  return widen(access, kAccessWidenings,
               VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT);
}

template <typename Barrier>
void add_stages_and_access(Dependency& dependency, const Barrier* barriers, uint32_t count) {
  for (const Barrier& barrier : std::span(barriers, count)) {
    dependency.source_stages |= barrier.srcStageMask;
    dependency.destination_stages |= barrier.dstStageMask;
  }
  add_access(dependency, barriers, count);
}

Dependency merge(std::span<const VkDependencyInfo> infos) {
  Dependency dependency;
  for (const VkDependencyInfo& info : infos) {
    add_stages_and_access(dependency, info.pMemoryBarriers, info.memoryBarrierCount);
    add_stages_and_access(dependency, info.pBufferMemoryBarriers, info.bufferMemoryBarrierCount);
    add_stages_and_access(dependency, info.pImageMemoryBarriers, info.imageMemoryBarrierCount);
  }
  return dependency;
}

void write_event(VkCommandBuffer handle, VkEvent event, uint32_t value) {
  CommandBuffer::from(handle)->encoder().signal_word(Event::from(event)->address(), value);
}

void wait_for_events(VkCommandBuffer handle, std::span<const VkEvent> events) {
  Encoder& encoder = CommandBuffer::from(handle)->encoder();
  for (VkEvent event : events) encoder.wait_for_word(Event::from(event)->address(), Event::kSet);
}

}  // namespace

void CommandBuffer::barrier(const Dependency& dependency) const {
  encoder_->barrier({widen_stages(dependency.source_stages), widen_access(dependency.source_access),
                     widen_stages(dependency.destination_stages),
                     widen_access(dependency.destination_access)});
}

void api::CmdPipelineBarrier(VkCommandBuffer handle, VkPipelineStageFlags source_stages,
                             VkPipelineStageFlags destination_stages, VkDependencyFlags,
                             uint32_t memory_count, const VkMemoryBarrier* memory_barriers,
                             uint32_t buffer_count, const VkBufferMemoryBarrier* buffer_barriers,
                             uint32_t image_count, const VkImageMemoryBarrier* image_barriers) {
  Dependency dependency{.source_stages = source_stages, .destination_stages = destination_stages};
  add_access(dependency, memory_barriers, memory_count);
  add_access(dependency, buffer_barriers, buffer_count);
  add_access(dependency, image_barriers, image_count);
  CommandBuffer::from(handle)->barrier(dependency);
}

void api::CmdPipelineBarrier2(VkCommandBuffer handle, const VkDependencyInfo* info) {
  CommandBuffer::from(handle)->barrier(merge({info, 1}));
}

void api::CmdSetEvent(VkCommandBuffer handle, VkEvent event, VkPipelineStageFlags) {
  write_event(handle, event, Event::kSet);
}

// The wait repeats the dependency, and carries out all of it.
void api::CmdSetEvent2(VkCommandBuffer handle, VkEvent event, const VkDependencyInfo*) {
  write_event(handle, event, Event::kSet);
}

void api::CmdResetEvent(VkCommandBuffer handle, VkEvent event, VkPipelineStageFlags) {
  write_event(handle, event, Event::kReset);
}

void api::CmdResetEvent2(VkCommandBuffer handle, VkEvent event, VkPipelineStageFlags2) {
  write_event(handle, event, Event::kReset);
}

void api::CmdWaitEvents(VkCommandBuffer handle, uint32_t event_count, const VkEvent* events,
                        VkPipelineStageFlags source_stages, VkPipelineStageFlags destination_stages,
                        uint32_t memory_count, const VkMemoryBarrier* memory_barriers,
                        uint32_t buffer_count, const VkBufferMemoryBarrier* buffer_barriers,
                        uint32_t image_count, const VkImageMemoryBarrier* image_barriers) {
  wait_for_events(handle, {events, event_count});
  CmdPipelineBarrier(handle, source_stages, destination_stages, 0, memory_count, memory_barriers,
                     buffer_count, buffer_barriers, image_count, image_barriers);
}

void api::CmdWaitEvents2(VkCommandBuffer handle, uint32_t count, const VkEvent* events,
                         const VkDependencyInfo* infos) {
  wait_for_events(handle, {events, count});
  CommandBuffer::from(handle)->barrier(merge({infos, count}));
}

}  // namespace scoria::vk
