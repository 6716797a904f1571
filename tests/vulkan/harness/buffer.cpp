#include "vulkan/harness/buffer.h"

#include <algorithm>

namespace scoria::test {
Buffer::Buffer(const Device& device, const Words& contents, VkBufferUsageFlags more_usage) {
  const bool addressable = device.features().vulkan12.bufferDeviceAddress;
  buffer_ = device.create(
      vkCreateBuffer, vkDestroyBuffer,
      {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
       .size = contents.size() * sizeof(uint32_t),
       .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | more_usage |
                (addressable ? VkBufferUsageFlags{VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT} : 0)});
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device, buffer_, &needs);
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  memory_ =
      device.create(vkAllocateMemory, vkFreeMemory,
                    {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                     .pNext = addressable ? &flags : nullptr,
                     .allocationSize = needs.size,
                     .memoryTypeIndex = device.memory_type(needs.memoryTypeBits, kCoherentMemory)});
  check(vkBindBufferMemory(device, buffer_, memory_, 0), "vkBindBufferMemory");
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = buffer_};
  if (addressable) address_ = vkGetBufferDeviceAddress(device, &info);
  void* mapping = nullptr;
  check(vkMapMemory(device, memory_, 0, VK_WHOLE_SIZE, 0, &mapping), "vkMapMemory");
  words_ = {static_cast<uint32_t*>(mapping), contents.size()};
  std::copy(contents.begin(), contents.end(), words_.begin());
}

}  // namespace scoria::test
