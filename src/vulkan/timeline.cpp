#include "vulkan/timeline.h"

#include <cerrno>

#include "vulkan/device.h"

namespace scoria::vk {

Timeline::~Timeline() {
  if (syncobj_) drm::destroy_syncobj(device_.kernel(), syncobj_);
}

VkResult Timeline::init() {
  const int error = drm::create_syncobj(device_.kernel(), syncobj_);
  return error ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_SUCCESS;
}

VkResult Timeline::signal(uint64_t value) {
  if (value == 0) return VK_SUCCESS;
  const int error = drm::signal_point(device_.kernel(), at(value));
  // vkSignalSemaphore has no other error, so the next wait tells of the loss.
  if (error != 0 && error != -ENOMEM) device_.mark_lost("signal a sync object", error);
  return error ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_SUCCESS;
}

VkResult Timeline::query(uint64_t& value) const {
  if (const int error = drm::query_syncobj(device_.kernel(), syncobj_, value)) {
    if (error == -ENOMEM) return VK_ERROR_OUT_OF_HOST_MEMORY;
    device_.mark_lost("read a sync object", error);
  }
  return device_.check_status();
}

VkResult HostWait::wait(bool all, uint64_t timeout) const {
  if (!all && one_is_reached_) return device_.check_status();
  return device_.wait(points_.span(), all ? drm::WaitFor::all_signaled : drm::WaitFor::any_signaled,
                      timeout);
}

HostWait::HostWait(Device& device) : device_(device), points_(device.allocator().temporary()) {}

VkResult HostWait::add(drm::SyncPoint point) {
  if (point.value != 0) return points_.push_back(point);
  one_is_reached_ = true;
  return VK_SUCCESS;
}

}  // namespace scoria::vk
