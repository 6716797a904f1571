#include "vulkan/harness/image.h"

#include <algorithm>

#include "vulkan/harness/commands.h"
#include "vulkan/harness/descriptors.h"

namespace scoria::test {
namespace {

VkImageType image_type(VkImageViewType type) {
  if (type == VK_IMAGE_VIEW_TYPE_1D || type == VK_IMAGE_VIEW_TYPE_1D_ARRAY) return VK_IMAGE_TYPE_1D;
  return type == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

}  // namespace

VkImageAspectFlags aspects_of(VkFormat format) {
  if (format < VK_FORMAT_D16_UNORM || format > VK_FORMAT_D32_SFLOAT_S8_UINT)
    return VK_IMAGE_ASPECT_COLOR_BIT;
  if (format < VK_FORMAT_S8_UINT) return VK_IMAGE_ASPECT_DEPTH_BIT;
  if (format == VK_FORMAT_S8_UINT) return VK_IMAGE_ASPECT_STENCIL_BIT;
  return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
}

Image::Image(const Device& device, const ImageInfo& info) : device_(device), info_(info) {
  const bool cube =
      info.type == VK_IMAGE_VIEW_TYPE_CUBE || info.type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  image_ =
      device.create(vkCreateImage, vkDestroyImage,
                    {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                     .flags = cube ? info.flags | VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : info.flags,
                     .imageType = image_type(info.type),
                     .format = info.format,
                     .extent = info.extent,
                     .mipLevels = info.levels,
                     .arrayLayers = info.layers,
                     .samples = info.samples,
                     .tiling = info.tiling,
                     .usage = info.usage | kTransferUsage});
  bind_memory();

  const Commands commands(device);
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = image_,
                                     .subresourceRange = whole()};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1, &barrier);
  commands.run();
}

void Image::bind_memory() {
  const bool linear = info_.tiling == VK_IMAGE_TILING_LINEAR;
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device_, image_, &needs);
  // The image does not begin its memory, so that a forgotten offset shows. Lavapipe needs more
  // alignment than it asks for.
  const VkDeviceSize offset = std::max<VkDeviceSize>(needs.alignment, 256);
  memory_ = device_.create(
      vkAllocateMemory, vkFreeMemory,
      {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
       .allocationSize = offset + needs.size,
       .memoryTypeIndex = device_.memory_type(needs.memoryTypeBits, linear ? kCoherentMemory : 0)});
  check(vkBindImageMemory(device_, image_, memory_, offset), "vkBindImageMemory");
  if (!linear) return;
  void* mapping = nullptr;
  check(vkMapMemory(device_, memory_, offset, VK_WHOLE_SIZE, 0, &mapping), "vkMapMemory");
  mapping_ = static_cast<std::byte*>(mapping);
}

VkImageView Image::view(const ViewInfo& view) const {
  const VkImageAspectFlags aspects = view.aspects != 0 ? view.aspects : aspects_of(info_.format);
  return views_.emplace_back(
      device_.create(vkCreateImageView, vkDestroyImageView,
                     {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                      .image = image_,
                      .viewType = info_.type,
                      .format = view.format != VK_FORMAT_UNDEFINED ? view.format : info_.format,
                      .components = view.swizzle,
                      .subresourceRange = {aspects, view.first_level, view.levels, view.first_layer,
                                           view.layers}}));
}

void Image::write(const Words& words, const std::vector<VkBufferImageCopy>& regions) const {
  const Buffer buffer(device_, words);
  const Commands commands(device_);
  vkCmdCopyBufferToImage(commands, buffer, image_, VK_IMAGE_LAYOUT_GENERAL, count_of(regions),
                         regions.data());
  commands.run();
}

Words Image::read(const Words& words, const std::vector<VkBufferImageCopy>& regions) const {
  const Buffer buffer(device_, words);
  const Commands commands(device_);
  vkCmdCopyImageToBuffer(commands, image_, VK_IMAGE_LAYOUT_GENERAL, buffer, count_of(regions),
                         regions.data());
  commands.run();
  return buffer.read();
}

Owned<VkSampler> create_sampler(const Device& device, VkSamplerCreateInfo info) {
  info.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO;
  return device.create(vkCreateSampler, vkDestroySampler, info);
}

}  // namespace scoria::test
