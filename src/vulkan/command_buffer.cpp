#include "vulkan/command_buffer.h"

#include "vulkan/api.h"
#include "vulkan/device.h"

namespace scoria::vk {

VkResult CommandBuffer::init() {
  encoder_ = device().hardware().create_encoder(device(), stream_, allocator());
  return encoder_ ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

void CommandBuffer::reset() {
  stream_.reset();
  compute_.state = {};
  graphics_.state = {};
}

void CommandBuffer::full_barrier() const {
  constexpr VkPipelineStageFlags2 kStages =
      VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_2_HOST_BIT;
  constexpr VkAccessFlags2 kAccess = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT;
  encoder_->barrier({kStages, kAccess, kStages, kAccess});
}

void CommandBuffer::end_operation() const {
  if (device().debug().has(DebugFlag::flushall)) full_barrier();
}

VkResult api::BeginCommandBuffer(VkCommandBuffer handle, const VkCommandBufferBeginInfo*) {
  CommandBuffer::from(handle)->reset();
  return VK_SUCCESS;
}

VkResult api::EndCommandBuffer(VkCommandBuffer handle) {
  return CommandBuffer::from(handle)->stream().finish();
}

VkResult api::ResetCommandBuffer(VkCommandBuffer handle, VkCommandBufferResetFlags) {
  CommandBuffer::from(handle)->reset();
  return VK_SUCCESS;
}

void api::CmdExecuteCommands(VkCommandBuffer handle, uint32_t count,
                             const VkCommandBuffer* secondaries) {
  CommandBuffer& primary = *CommandBuffer::from(handle);
  for (VkCommandBuffer secondary : std::span(secondaries, count)) {
    const CommandStream& stream = CommandBuffer::from(secondary)->stream();
    primary.stream().append(stream, 0, stream.word_count());
  }
  primary.compute_state().changed = {};
}

// Every device group has one member.
void api::CmdSetDeviceMask(VkCommandBuffer, uint32_t) {}

}  // namespace scoria::vk
