#include "vulkan/fence.h"

#include "vulkan/api.h"

namespace scoria::vk {

VkResult api::CreateFence(VkDevice device, const VkFenceCreateInfo* info,
                          const VkAllocationCallbacks* callbacks, VkFence* fence) {
  return Fence::create(device, callbacks, fence, *info);
}

void api::DestroyFence(VkDevice, VkFence fence, const VkAllocationCallbacks*) {
  Fence::destroy(fence);
}

VkResult api::ResetFences(VkDevice, uint32_t count, const VkFence* fences) {
  for (VkFence fence : std::span(fences, count)) Fence::from(fence)->reset();
  return VK_SUCCESS;
}

VkResult api::GetFenceStatus(VkDevice device, VkFence fence) {
  const VkResult result = WaitForFences(device, 1, &fence, VK_TRUE, 0);
  return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

VkResult api::WaitForFences(VkDevice device, uint32_t count, const VkFence* fences, VkBool32 all,
                            uint64_t timeout) {
  HostWait wait(device_of(device));
  for (VkFence fence : std::span(fences, count)) SCORIA_TRY(wait.add(Fence::from(fence)->point()));
  return wait.wait(all, timeout);
}

}  // namespace scoria::vk
