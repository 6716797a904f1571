#pragma once

#include "vulkan/object.h"
#include "vulkan/timeline.h"

namespace scoria::vk {

class Fence : public DeviceObject<Fence, VkFence> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkFenceCreateInfo& info) {
    value_ = info.flags & VK_FENCE_CREATE_SIGNALED_BIT ? 0 : 1;
    return timeline_.init();
  }

  // The fence is signaled when this is reached.
  drm::SyncPoint point() const { return timeline_.at(value_); }
  VkResult signal() { return timeline_.signal(value_); }
  void reset() { ++value_; }

 private:
  Timeline timeline_{device()};
  uint64_t value_ = 0;
};

}  // namespace scoria::vk
