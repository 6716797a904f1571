#pragma once

#include "vulkan/image_layout.h"
#include "vulkan/object.h"

namespace scoria::vk {

class Image : public DeviceObject<Image, VkImage> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkImageCreateInfo& info);
  VkMemoryRequirements memory_requirements() const;
  void bind(VkDeviceMemory memory, VkDeviceSize offset);

  const ImageLayout& layout() const { return layout_; }
  const ImageDescription& description() const { return layout_.image; }
  uint64_t address() const { return address_; }

  // Without VK_REMAINING_MIP_LEVELS and VK_REMAINING_ARRAY_LAYERS.
  VkImageSubresourceRange resolve(VkImageSubresourceRange range) const;
  uint32_t count_layers(const VkImageSubresourceLayers& layers) const {
    return resolve({0, 0, 1, layers.baseArrayLayer, layers.layerCount}).layerCount;
  }
  // One level with all its layers or slices, as a 1D array, a 2D array or a 3D image.
  ImageViewDescription level_view(VkImageAspectFlags aspects, uint32_t level) const;

 private:
  ImageLayout layout_;
  uint64_t address_ = 0;
};

}  // namespace scoria::vk
