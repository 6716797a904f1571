#pragma once

#include "vulkan/object.h"
#include "vulkan/timeline.h"

namespace scoria::vk {

class Semaphore : public DeviceObject<Semaphore, VkSemaphore> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkSemaphoreCreateInfo& info);

  Timeline& timeline() { return timeline_; }

  // For a submission. A binary semaphore ignores `value`: it counts its signals, and a wait is for
  // the latest.
  drm::SyncPoint point_to_wait_for(uint64_t value) const {
    return timeline_.at(binary_ ? signal_count_ : value);
  }
  drm::SyncPoint take_point_to_signal(uint64_t value) {
    return timeline_.at(binary_ ? ++signal_count_ : value);
  }
  // Undoes the latest of those.
  void return_point() {
    if (binary_) --signal_count_;
  }

 private:
  Timeline timeline_{device()};
  bool binary_ = true;
  uint64_t signal_count_ = 0;
};

}  // namespace scoria::vk
