// What needs shader access to images, or a graphics queue. Creating a texel buffer view or a
// graphics pipeline fails with a message, and no image has the usage that a transfer needs. Image
// views, samplers, render passes and framebuffers are objects without content.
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

template <typename Handle>
VkResult refuse_format(VkDevice device, std::string_view command, Handle* handle) {
  *handle = VK_NULL_HANDLE;
  return refuse(device, VK_ERROR_FORMAT_NOT_SUPPORTED,
                fmt::format("{}: no format supports this", command).c_str());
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

VkResult api::CreateBufferView(VkDevice device, const VkBufferViewCreateInfo*,
                               const VkAllocationCallbacks*, VkBufferView* view) {
  return refuse_format(device, "vkCreateBufferView", view);
}

VkResult api::CreateSamplerYcbcrConversion(VkDevice device,
                                           const VkSamplerYcbcrConversionCreateInfo*,
                                           const VkAllocationCallbacks*,
                                           VkSamplerYcbcrConversion* conversion) {
  return refuse_format(device, "vkCreateSamplerYcbcrConversion", conversion);
}

VkResult api::CreateGraphicsPipelines(VkDevice device, VkPipelineCache, uint32_t count,
                                      const VkGraphicsPipelineCreateInfo*,
                                      const VkAllocationCallbacks*, VkPipeline* pipelines) {
  std::fill_n(pipelines, count, VK_NULL_HANDLE);
  return refuse(device, VK_ERROR_FEATURE_NOT_PRESENT,
                "vkCreateGraphicsPipelines: the device has no graphics queue");
}

void api::DestroyBufferView(VkDevice, VkBufferView, const VkAllocationCallbacks*) {}
void api::DestroySamplerYcbcrConversion(VkDevice, VkSamplerYcbcrConversion,
                                        const VkAllocationCallbacks*) {}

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

void api::GetImageSubresourceLayout(VkDevice, VkImage, const VkImageSubresource*,
                                    VkSubresourceLayout* layout) {
  *layout = {};
}

void api::CmdCopyImage(VkCommandBuffer, VkImage, VkImageLayout, VkImage, VkImageLayout, uint32_t,
                       const VkImageCopy*) {}
void api::CmdCopyBufferToImage(VkCommandBuffer, VkBuffer, VkImage, VkImageLayout, uint32_t,
                               const VkBufferImageCopy*) {}
void api::CmdCopyImageToBuffer(VkCommandBuffer, VkImage, VkImageLayout, VkBuffer, uint32_t,
                               const VkBufferImageCopy*) {}
void api::CmdCopyImage2(VkCommandBuffer, const VkCopyImageInfo2*) {}
void api::CmdCopyBufferToImage2(VkCommandBuffer, const VkCopyBufferToImageInfo2*) {}
void api::CmdCopyImageToBuffer2(VkCommandBuffer, const VkCopyImageToBufferInfo2*) {}
void api::CmdClearColorImage(VkCommandBuffer, VkImage, VkImageLayout, const VkClearColorValue*,
                             uint32_t, const VkImageSubresourceRange*) {}

VkResult api::CreateImageView(VkDevice device, const VkImageViewCreateInfo*,
                              const VkAllocationCallbacks* callbacks, VkImageView* view) {
  return EmptyObject<VkImageView>::create(device, callbacks, view);
}

void api::DestroyImageView(VkDevice, VkImageView view, const VkAllocationCallbacks*) {
  EmptyObject<VkImageView>::destroy(view);
}

VkResult api::CreateSampler(VkDevice device, const VkSamplerCreateInfo*,
                            const VkAllocationCallbacks* callbacks, VkSampler* sampler) {
  return EmptyObject<VkSampler>::create(device, callbacks, sampler);
}

void api::DestroySampler(VkDevice, VkSampler sampler, const VkAllocationCallbacks*) {
  EmptyObject<VkSampler>::destroy(sampler);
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
