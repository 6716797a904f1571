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

// What buffers and images ask of memory.
VkResult check_resource_size(const Device& device, uint64_t size);
VkMemoryRequirements requirements_for(const Device& device, uint64_t size, uint64_t alignment);
void write_requirements(const VkMemoryRequirements& requirements, VkMemoryRequirements2& out);

}  // namespace scoria::vk
