#include "vulkan/harness/commands.h"

namespace scoria::test {

Commands::Commands(const Device& device, VkCommandBufferLevel level) : device_(device) {
  pool_ = device.create(vkCreateCommandPool, vkDestroyCommandPool,
                        {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                         .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                         .queueFamilyIndex = device.queue_family()});
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = pool_,
                                         .level = level,
                                         .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device, &info, &handle_), "vkAllocateCommandBuffers");
  begin();
}

void Commands::begin() const {
  const VkCommandBufferInheritanceInfo nothing{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
                                      .pInheritanceInfo = &nothing};
  check(vkBeginCommandBuffer(handle_, &info), "vkBeginCommandBuffer");
}

void Commands::barrier() const {
  const VkMemoryBarrier all{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(handle_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all,
                       0, nullptr, 0, nullptr);
}

void Commands::end() const {
  barrier();
  check(vkEndCommandBuffer(handle_), "vkEndCommandBuffer");
}

void Commands::submit() const {
  const Owned<VkFence> fence = device_.create_fence();
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &handle_};
  check(vkQueueSubmit(device_.queue(), 1, &info, fence), "vkQueueSubmit");
  const VkResult result =
      vkWaitForFences(device_, 1, fence.address(), VK_TRUE, kTimeoutNanoseconds);
  // The exception will destroy what is pending.
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY) vkQueueWaitIdle(device_.queue());
  check(result, "vkWaitForFences");
}

}  // namespace scoria::test
