#include "vulkan/device_memory.h"

#include "util/bits.h"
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

VkResult check_resource_size(const Device& device, uint64_t size) {
  const bool fits = size <= device.description().properties.maxMemoryAllocationSize;
  return fits ? VK_SUCCESS : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

VkMemoryRequirements requirements_for(const Device& device, uint64_t size, uint64_t alignment) {
  return {.size = align_up(size, alignment),
          .alignment = alignment,
          .memoryTypeBits = low_word(low_mask(device.description().memory.memoryTypeCount))};
}

void write_requirements(const VkMemoryRequirements& requirements, VkMemoryRequirements2& out) {
  out.memoryRequirements = requirements;
  if (auto* dedicated = find_chained<VkMemoryDedicatedRequirements>(
          out.pNext, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS)) {
    dedicated->prefersDedicatedAllocation = VK_FALSE;
    dedicated->requiresDedicatedAllocation = VK_FALSE;
  }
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
