#pragma once

#include "vulkan/object.h"
#include "vulkan/vendor.h"

namespace scoria::vk {

class Buffer : public DeviceObject<Buffer, VkBuffer> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkBufferCreateInfo& info);
  VkMemoryRequirements memory_requirements() const;
  void bind(VkDeviceMemory memory, VkDeviceSize offset);

  uint64_t address() const { return address_; }
  BufferRange range(VkDeviceSize offset, VkDeviceSize size) const {
    return {address_ + offset, size == VK_WHOLE_SIZE ? size_ - offset : size};
  }

 private:
  uint64_t size_ = 0;
  uint64_t address_ = 0;
};

}  // namespace scoria::vk
