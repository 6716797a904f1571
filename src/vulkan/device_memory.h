#pragma once

#include "vulkan/bo.h"
#include "vulkan/object.h"

namespace scoria::vk {

class DeviceMemory : public DeviceObject<DeviceMemory, VkDeviceMemory> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkMemoryAllocateInfo& info);
  Bo& bo() { return bo_; }

 private:
  Bo bo_{device()};
};

}  // namespace scoria::vk
