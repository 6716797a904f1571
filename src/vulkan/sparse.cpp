// No format supports sparse resources, and no queue binds them.
#include "vulkan/api.h"

namespace scoria::vk {

void api::GetPhysicalDeviceSparseImageFormatProperties(VkPhysicalDevice, VkFormat, VkImageType,
                                                       VkSampleCountFlagBits, VkImageUsageFlags,
                                                       VkImageTiling, uint32_t* count,
                                                       VkSparseImageFormatProperties*) {
  *count = 0;
}

void api::GetPhysicalDeviceSparseImageFormatProperties2(
    VkPhysicalDevice, const VkPhysicalDeviceSparseImageFormatInfo2*, uint32_t* count,
    VkSparseImageFormatProperties2*) {
  *count = 0;
}

void api::GetImageSparseMemoryRequirements(VkDevice, VkImage, uint32_t* count,
                                           VkSparseImageMemoryRequirements*) {
  *count = 0;
}

void api::GetImageSparseMemoryRequirements2(VkDevice, const VkImageSparseMemoryRequirementsInfo2*,
                                            uint32_t* count, VkSparseImageMemoryRequirements2*) {
  *count = 0;
}

void api::GetDeviceImageSparseMemoryRequirements(VkDevice, const VkDeviceImageMemoryRequirements*,
                                                 uint32_t* count,
                                                 VkSparseImageMemoryRequirements2*) {
  *count = 0;
}

VkResult api::QueueBindSparse(VkQueue, uint32_t, const VkBindSparseInfo*, VkFence) {
  return VK_ERROR_FEATURE_NOT_PRESENT;
}

}  // namespace scoria::vk
