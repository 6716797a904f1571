#include "vulkan/event.h"

#include <atomic>

#include "vulkan/api.h"
#include "vulkan/device.h"

namespace scoria::vk {

Event::~Event() { device().event_memory().release(word_); }

VkResult Event::init() {
  SCORIA_TRY(device().event_memory().allocate(sizeof(uint32_t), word_));
  store(kReset);
  return VK_SUCCESS;
}

uint32_t Event::load() const {
  return std::atomic_ref(*reinterpret_cast<uint32_t*>(word_.host)).load();
}

void Event::store(uint32_t value) const {
  std::atomic_ref(*reinterpret_cast<uint32_t*>(word_.host)).store(value);
}

VkResult api::CreateEvent(VkDevice device, const VkEventCreateInfo*,
                          const VkAllocationCallbacks* callbacks, VkEvent* event) {
  return Event::create(device, callbacks, event);
}

void api::DestroyEvent(VkDevice, VkEvent event, const VkAllocationCallbacks*) {
  Event::destroy(event);
}

VkResult api::GetEventStatus(VkDevice device, VkEvent event) {
  SCORIA_TRY(Device::from(device)->check_status());
  return Event::from(event)->load() == Event::kSet ? VK_EVENT_SET : VK_EVENT_RESET;
}

VkResult api::SetEvent(VkDevice, VkEvent event) {
  Event::from(event)->store(Event::kSet);
  return VK_SUCCESS;
}

VkResult api::ResetEvent(VkDevice, VkEvent event) {
  Event::from(event)->store(Event::kReset);
  return VK_SUCCESS;
}

}  // namespace scoria::vk
