#include "vulkan/device_memory.h"

#include "vulkan/api.h"
#include "vulkan/device.h"

namespace scoria::vk {

VkResult DeviceMemory::init(const VkMemoryAllocateInfo& info) {
  const VkPhysicalDeviceMemoryProperties& memory = device().description().memory;
  if (info.memoryTypeIndex >= memory.memoryTypeCount) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  const VkMemoryType& type = memory.memoryTypes[info.memoryTypeIndex];
  if (info.allocationSize > memory.memoryHeaps[type.heapIndex].size) {
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  }
  return bo_.init(info.allocationSize, type.propertyFlags, BoUse::application);
}

VkResult api::AllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info,
                             const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
  return DeviceMemory::create(device, callbacks, memory, *info);
}

void api::FreeMemory(VkDevice, VkDeviceMemory memory, const VkAllocationCallbacks*) {
  DeviceMemory::destroy(memory);
}

VkResult api::MapMemory(VkDevice, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize,
                        VkMemoryMapFlags, void** data) {
  Bo& bo = DeviceMemory::from(memory)->bo();
  SCORIA_TRY(bo.map());
  *data = bo.host() + offset;
  return VK_SUCCESS;
}

void api::UnmapMemory(VkDevice, VkDeviceMemory memory) { DeviceMemory::from(memory)->bo().unmap(); }

// All host-visible memory is coherent, and none is allocated lazily.

VkResult api::FlushMappedMemoryRanges(VkDevice, uint32_t, const VkMappedMemoryRange*) {
  return VK_SUCCESS;
}

VkResult api::InvalidateMappedMemoryRanges(VkDevice, uint32_t, const VkMappedMemoryRange*) {
  return VK_SUCCESS;
}

void api::GetDeviceMemoryCommitment(VkDevice, VkDeviceMemory memory, VkDeviceSize* committed) {
  *committed = DeviceMemory::from(memory)->bo().info().size;
}

// Addresses cannot be captured and replayed.
uint64_t api::GetDeviceMemoryOpaqueCaptureAddress(VkDevice,
                                                  const VkDeviceMemoryOpaqueCaptureAddressInfo*) {
  return 0;
}

}  // namespace scoria::vk
