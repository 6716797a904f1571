// Sparse resources, which no format supports, and what needs a graphics queue.
#include <algorithm>

#include "util/text.h"
#include "vulkan/api.h"
#include "vulkan/device.h"

namespace scoria::vk {
namespace {

template <typename Handle>
class EmptyObject : public DeviceObject<EmptyObject<Handle>, Handle> {
 public:
  using DeviceObject<EmptyObject, Handle>::DeviceObject;

  static VkResult init() { return VK_SUCCESS; }
};

VkResult refuse(VkDevice handle, VkResult result, const char* message) {
  const Device& device = *Device::from(handle);
  device.report_error(VK_OBJECT_TYPE_DEVICE, device, message);
  return result;
}

}  // namespace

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

VkResult api::CreateGraphicsPipelines(VkDevice device, VkPipelineCache, uint32_t count,
                                      const VkGraphicsPipelineCreateInfo*,
                                      const VkAllocationCallbacks*, VkPipeline* pipelines) {
  std::fill_n(pipelines, count, VK_NULL_HANDLE);
  return refuse(device, VK_ERROR_FEATURE_NOT_PRESENT,
                "vkCreateGraphicsPipelines: the device has no graphics queue");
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

VkResult api::CreateRenderPass(VkDevice device, const VkRenderPassCreateInfo*,
                               const VkAllocationCallbacks* callbacks, VkRenderPass* pass) {
  return EmptyObject<VkRenderPass>::create(device, callbacks, pass);
}

VkResult api::CreateRenderPass2(VkDevice device, const VkRenderPassCreateInfo2*,
                                const VkAllocationCallbacks* callbacks, VkRenderPass* pass) {
  return EmptyObject<VkRenderPass>::create(device, callbacks, pass);
}

void api::DestroyRenderPass(VkDevice, VkRenderPass pass, const VkAllocationCallbacks*) {
  EmptyObject<VkRenderPass>::destroy(pass);
}

void api::GetRenderAreaGranularity(VkDevice, VkRenderPass, VkExtent2D* granularity) {
  *granularity = {1, 1};
}

VkResult api::CreateFramebuffer(VkDevice device, const VkFramebufferCreateInfo*,
                                const VkAllocationCallbacks* callbacks,
                                VkFramebuffer* framebuffer) {
  return EmptyObject<VkFramebuffer>::create(device, callbacks, framebuffer);
}

void api::DestroyFramebuffer(VkDevice, VkFramebuffer framebuffer, const VkAllocationCallbacks*) {
  EmptyObject<VkFramebuffer>::destroy(framebuffer);
}

}  // namespace scoria::vk
