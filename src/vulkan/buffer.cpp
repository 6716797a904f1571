#include "vulkan/buffer.h"

#include <algorithm>

#include "vulkan/api.h"
#include "vulkan/device.h"
#include "vulkan/device_memory.h"

namespace scoria::vk {

VkResult Buffer::init(const VkBufferCreateInfo& info) {
  size_ = info.size;
  return check_resource_size(device(), size_);
}

VkMemoryRequirements Buffer::memory_requirements() const {
  const Description& description = device().description();
  return requirements_for(device(), size_,
                          std::max<uint64_t>(description.buffer_alignment,
                                             description.properties.minTexelBufferOffsetAlignment));
}

void Buffer::bind(VkDeviceMemory memory, VkDeviceSize offset) {
  address_ = DeviceMemory::from(memory)->bo().address() + offset;
}

VkResult api::CreateBuffer(VkDevice device, const VkBufferCreateInfo* info,
                           const VkAllocationCallbacks* callbacks, VkBuffer* buffer) {
  return Buffer::create(device, callbacks, buffer, *info);
}

void api::DestroyBuffer(VkDevice, VkBuffer buffer, const VkAllocationCallbacks*) {
  Buffer::destroy(buffer);
}

void api::GetBufferMemoryRequirements(VkDevice, VkBuffer buffer,
                                      VkMemoryRequirements* requirements) {
  *requirements = Buffer::from(buffer)->memory_requirements();
}

void api::GetBufferMemoryRequirements2(VkDevice, const VkBufferMemoryRequirementsInfo2* info,
                                       VkMemoryRequirements2* requirements) {
  write_requirements(Buffer::from(info->buffer)->memory_requirements(), *requirements);
}

VkResult api::BindBufferMemory(VkDevice, VkBuffer buffer, VkDeviceMemory memory,
                               VkDeviceSize offset) {
  Buffer::from(buffer)->bind(memory, offset);
  return VK_SUCCESS;
}

VkResult api::BindBufferMemory2(VkDevice, uint32_t count, const VkBindBufferMemoryInfo* infos) {
  for (const VkBindBufferMemoryInfo& info : std::span(infos, count)) {
    Buffer::from(info.buffer)->bind(info.memory, info.memoryOffset);
  }
  return VK_SUCCESS;
}

void api::GetDeviceBufferMemoryRequirements(VkDevice device,
                                            const VkDeviceBufferMemoryRequirements* info,
                                            VkMemoryRequirements2* requirements) {
  Buffer buffer(*Device::from(device), Allocator());
  buffer.init(*info->pCreateInfo);  // One that is too large still has its size.
  write_requirements(buffer.memory_requirements(), *requirements);
}

VkDeviceAddress api::GetBufferDeviceAddress(VkDevice, const VkBufferDeviceAddressInfo* info) {
  return Buffer::from(info->buffer)->address();
}

// Addresses cannot be captured and replayed.
uint64_t api::GetBufferOpaqueCaptureAddress(VkDevice, const VkBufferDeviceAddressInfo*) {
  return 0;
}

}  // namespace scoria::vk
