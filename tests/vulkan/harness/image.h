#pragma once

#include "vulkan/harness/buffer.h"

namespace scoria::test {

constexpr VkImageUsageFlags kTransferUsage =
    VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

struct ImageInfo {
  VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
  VkImageViewType type = VK_IMAGE_VIEW_TYPE_2D;  // Of its views.
  VkExtent3D extent = {1, 1, 1};
  uint32_t levels = 1;
  uint32_t layers = 1;
  VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT;  // Besides transfers.
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  VkImageTiling tiling = VK_IMAGE_TILING_OPTIMAL;
  VkImageCreateFlags flags = 0;
};

// What a view has unlike its image.
struct ViewInfo {
  uint32_t first_level = 0;
  uint32_t levels = VK_REMAINING_MIP_LEVELS;
  uint32_t first_layer = 0;
  uint32_t layers = VK_REMAINING_ARRAY_LAYERS;
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkImageAspectFlags aspects = 0;
  VkComponentMapping swizzle = {};
};

VkImageAspectFlags aspects_of(VkFormat format);

// An image in memory of its own, always in the general layout. It owns its views.
class Image {
 public:
  Image(const Device& device, const ImageInfo& info);

  operator VkImage() const { return image_; }
  const ImageInfo& info() const { return info_; }
  VkImageSubresourceRange whole() const {
    return {aspects_of(info_.format), 0, info_.levels, 0, info_.layers};
  }
  VkImageView view(const ViewInfo& view = {}) const;
  // For a linear image.
  std::byte* mapping() const { return mapping_; }

  // These copy through a buffer, and wait. The regions name places in `words`.
  void write(const Words& words, const std::vector<VkBufferImageCopy>& regions) const;
  Words read(const Words& words, const std::vector<VkBufferImageCopy>& regions) const;

 private:
  void bind_memory();

  const Device& device_;
  ImageInfo info_;
  Owned<VkDeviceMemory> memory_;
  Owned<VkImage> image_;
  std::byte* mapping_ = nullptr;
  mutable std::vector<Owned<VkImageView>> views_;
};

// `info` needs no sType.
Owned<VkSampler> create_sampler(const Device& device, VkSamplerCreateInfo info = {});

}  // namespace scoria::test
