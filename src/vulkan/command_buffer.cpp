#include "vulkan/command_buffer.h"

#include "vulkan/api.h"
#include "vulkan/device.h"
#include "vulkan/render_pass.h"

namespace scoria::vk {

VkResult CommandBuffer::init(VkCommandBufferLevel level) {
  is_secondary_ = level == VK_COMMAND_BUFFER_LEVEL_SECONDARY;
  encoder_ = device().hardware().create_encoder(device(), stream_, allocator());
  return encoder_ ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

void CommandBuffer::reset() {
  stream_.reset();
  compute_.state = {};
  graphics_.state = {};
  rendering_.reset();
  render_pass_.pass = nullptr;
}

void CommandBuffer::begin(const VkCommandBufferBeginInfo& info) {
  reset();
  if (!is_secondary_ || !info.pInheritanceInfo) return;
  const VkCommandBufferInheritanceInfo& inherited = *info.pInheritanceInfo;
  rendering_.state().counts_samples = inherited.occlusionQueryEnable;
  if (!(info.flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT)) return;
  if (const RenderPass* pass = RenderPass::from(inherited.renderPass)) {
    rendering_.inherit(pass->formats(inherited.subpass),
                       pass->subpasses()[inherited.subpass].view_mask);
  } else if (const auto* dynamic = find_chained<VkCommandBufferInheritanceRenderingInfo>(
                 inherited.pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO)) {
    TargetFormats formats = formats_of(*dynamic);
    formats.samples = std::max<uint32_t>(dynamic->rasterizationSamples, 1);
    rendering_.inherit(formats, dynamic->viewMask);
  }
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

VkResult api::BeginCommandBuffer(VkCommandBuffer handle, const VkCommandBufferBeginInfo* info) {
  CommandBuffer::from(handle)->begin(*info);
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
    primary.rendering().execute(*CommandBuffer::from(secondary));
  }
  primary.compute_state().changed = {};
}

// Every device group has one member.
void api::CmdSetDeviceMask(VkCommandBuffer, uint32_t) {}

}  // namespace scoria::vk
