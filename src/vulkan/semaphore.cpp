#include "vulkan/semaphore.h"

#include "vulkan/api.h"

namespace scoria::vk {

VkResult Semaphore::init(const VkSemaphoreCreateInfo& info) {
  SCORIA_TRY(timeline_.init());
  const auto* type = find_chained<VkSemaphoreTypeCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
  if (!type || type->semaphoreType == VK_SEMAPHORE_TYPE_BINARY) return VK_SUCCESS;
  binary_ = false;
  return timeline_.signal(type->initialValue);
}

VkResult api::CreateSemaphore(VkDevice device, const VkSemaphoreCreateInfo* info,
                              const VkAllocationCallbacks* callbacks, VkSemaphore* semaphore) {
  return Semaphore::create(device, callbacks, semaphore, *info);
}

void api::DestroySemaphore(VkDevice, VkSemaphore semaphore, const VkAllocationCallbacks*) {
  Semaphore::destroy(semaphore);
}

VkResult api::GetSemaphoreCounterValue(VkDevice, VkSemaphore semaphore, uint64_t* value) {
  return Semaphore::from(semaphore)->timeline().query(*value);
}

VkResult api::SignalSemaphore(VkDevice, const VkSemaphoreSignalInfo* info) {
  return Semaphore::from(info->semaphore)->timeline().signal(info->value);
}

VkResult api::WaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo* info, uint64_t timeout) {
  HostWait wait(device_of(device));
  for (uint32_t i = 0; i < info->semaphoreCount; ++i) {
    SCORIA_TRY(wait.add(Semaphore::from(info->pSemaphores[i])->timeline().at(info->pValues[i])));
  }
  return wait.wait(!(info->flags & VK_SEMAPHORE_WAIT_ANY_BIT), timeout);
}

}  // namespace scoria::vk
