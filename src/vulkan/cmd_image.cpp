// Copies, blits, resolves and clears of images.
#include "util/bits.h"
#include "vulkan/api.h"
#include "vulkan/buffer.h"
#include "vulkan/image.h"
#include "vulkan/meta/paint.h"

namespace scoria::vk {
namespace {

bool is_empty(VkExtent3D extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

meta::Surface surface_of(const Image& image, VkImageAspectFlags aspects,
                         const VkImageSubresourceLayers& layers, VkOffset3D offset) {
  const FormatInfo& format = format_info(image.description().format);
  return {.view = image.level_view(aspects, layers.mipLevel),
          .offset = {static_cast<uint32_t>(offset.x) / format.block_width,
                     static_cast<uint32_t>(offset.y) / format.block_height,
                     offset.z + layers.baseArrayLayer}};
}

VkExtent3D blocks_of(const Image& image, const VkImageSubresourceLayers& layers,
                     VkExtent3D extent) {
  const FormatInfo& format = format_info(image.description().format);
  const bool is_volume = image.description().type == VK_IMAGE_TYPE_3D;
  return {div_round_up<uint32_t>(extent.width, format.block_width),
          div_round_up<uint32_t>(extent.height, format.block_height),
          is_volume ? extent.depth : image.count_layers(layers)};
}

template <typename Region>
void copy_image(VkCommandBuffer handle, VkImage source_handle, VkImage destination_handle,
                std::span<const Region> regions) {
  const Image& source = *Image::from(source_handle);
  const Image& destination = *Image::from(destination_handle);
  for (const Region& region : regions) {
    if (is_empty(region.extent)) continue;
    source.layout().for_each_plane(region.srcSubresource.aspectMask, [&](auto aspects) {
      meta::copy(*CommandBuffer::from(handle),
                 surface_of(source, aspects, region.srcSubresource, region.srcOffset),
                 surface_of(destination, aspects, region.dstSubresource, region.dstOffset),
                 blocks_of(source, region.srcSubresource, region.extent));
    });
  }
}

template <typename Region>
meta::Surface surface_of(const Buffer& buffer, const Image& image, const Region& region) {
  const VkImageAspectFlags aspect = region.imageSubresource.aspectMask;
  const FormatInfo& format = format_info(image.layout().plane(aspect).format);
  const uint32_t width = region.bufferRowLength ? region.bufferRowLength : region.imageExtent.width;
  const uint32_t height =
      region.bufferImageHeight ? region.bufferImageHeight : region.imageExtent.height;
  const auto row_pitch = div_round_up<uint32_t>(width, format.block_width);
  return {.address = buffer.address() + region.bufferOffset,
          .block_bytes = aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? 1U : format.block_bytes,
          .row_pitch = row_pitch,
          .slice_pitch = row_pitch * div_round_up<uint64_t>(height, format.block_height)};
}

enum class Direction { to_image, to_buffer };

template <typename Region>
void copy_with_buffer(VkCommandBuffer handle, VkBuffer buffer, VkImage image_handle,
                      Direction direction, std::span<const Region> regions) {
  const Image& image = *Image::from(image_handle);
  for (const Region& region : regions) {
    if (is_empty(region.imageExtent)) continue;
    const VkImageSubresourceLayers& layers = region.imageSubresource;
    meta::Surface source = surface_of(*Buffer::from(buffer), image, region);
    meta::Surface destination = surface_of(image, layers.aspectMask, layers, region.imageOffset);
    if (direction == Direction::to_buffer) std::swap(source, destination);
    meta::copy(*CommandBuffer::from(handle), source, destination,
               blocks_of(image, layers, region.imageExtent));
  }
}

template <typename Region>
void resolve_image(VkCommandBuffer handle, VkImage source, VkImage destination,
                   std::span<const Region> regions) {
  constexpr VkImageAspectFlags kColor = VK_IMAGE_ASPECT_COLOR_BIT;
  for (const Region& region : regions) {
    meta::resolve(
        *CommandBuffer::from(handle), kColor,
        surface_of(*Image::from(source), kColor, region.srcSubresource, region.srcOffset),
        surface_of(*Image::from(destination), kColor, region.dstSubresource, region.dstOffset),
        blocks_of(*Image::from(source), region.srcSubresource, region.extent));
  }
}

meta::Box box_of(const Image& image, const VkImageSubresourceLayers& layers,
                 std::span<const VkOffset3D, 2> corners) {
  meta::Box box{
      image.level_view(layers.aspectMask, layers.mipLevel),
      {{{corners[0].x, corners[0].y, corners[0].z}, {corners[1].x, corners[1].y, corners[1].z}}}};
  if (image.description().type != VK_IMAGE_TYPE_3D) {
    box.corners[0][2] = static_cast<int32_t>(layers.baseArrayLayer);
    box.corners[1][2] = static_cast<int32_t>(layers.baseArrayLayer + image.count_layers(layers));
  }
  return box;
}

template <typename Region>
void blit_image(VkCommandBuffer handle, VkImage source, VkImage destination,
                std::span<const Region> regions, VkFilter filter) {
  for (const Region& region : regions) {
    meta::blit(*CommandBuffer::from(handle),
               box_of(*Image::from(source), region.srcSubresource, region.srcOffsets),
               box_of(*Image::from(destination), region.dstSubresource, region.dstOffsets), filter);
  }
}

void clear_image(VkCommandBuffer handle, VkImage image_handle, const VkClearValue& value,
                 std::span<const VkImageSubresourceRange> ranges) {
  const Image& image = *Image::from(image_handle);
  for (const VkImageSubresourceRange& given : ranges) {
    const VkImageSubresourceRange range = image.resolve(given);
    for (uint32_t i = 0; i < range.levelCount; ++i) {
      const VkImageSubresourceLayers layers{range.aspectMask, range.baseMipLevel + i,
                                            range.baseArrayLayer, range.layerCount};
      const VkExtent3D extent = image.description().level_extent(layers.mipLevel);
      image.layout().for_each_plane(range.aspectMask, [&](auto aspects) {
        meta::fill(*CommandBuffer::from(handle), surface_of(image, aspects, layers, {}),
                   blocks_of(image, layers, extent), value);
      });
    }
  }
}

}  // namespace

void api::CmdCopyImage(VkCommandBuffer handle, VkImage source, VkImageLayout, VkImage destination,
                       VkImageLayout, uint32_t count, const VkImageCopy* regions) {
  copy_image(handle, source, destination, std::span(regions, count));
}

void api::CmdCopyImage2(VkCommandBuffer handle, const VkCopyImageInfo2* info) {
  copy_image(handle, info->srcImage, info->dstImage, std::span(info->pRegions, info->regionCount));
}

void api::CmdCopyBufferToImage(VkCommandBuffer handle, VkBuffer buffer, VkImage image,
                               VkImageLayout, uint32_t count, const VkBufferImageCopy* regions) {
  copy_with_buffer(handle, buffer, image, Direction::to_image, std::span(regions, count));
}

void api::CmdCopyBufferToImage2(VkCommandBuffer handle, const VkCopyBufferToImageInfo2* info) {
  copy_with_buffer(handle, info->srcBuffer, info->dstImage, Direction::to_image,
                   std::span(info->pRegions, info->regionCount));
}

void api::CmdCopyImageToBuffer(VkCommandBuffer handle, VkImage image, VkImageLayout,
                               VkBuffer buffer, uint32_t count, const VkBufferImageCopy* regions) {
  copy_with_buffer(handle, buffer, image, Direction::to_buffer, std::span(regions, count));
}

void api::CmdCopyImageToBuffer2(VkCommandBuffer handle, const VkCopyImageToBufferInfo2* info) {
  copy_with_buffer(handle, info->dstBuffer, info->srcImage, Direction::to_buffer,
                   std::span(info->pRegions, info->regionCount));
}

void api::CmdClearColorImage(VkCommandBuffer handle, VkImage image, VkImageLayout,
                             const VkClearColorValue* color, uint32_t count,
                             const VkImageSubresourceRange* ranges) {
  clear_image(handle, image, {.color = *color}, {ranges, count});
}

void api::CmdClearDepthStencilImage(VkCommandBuffer handle, VkImage image, VkImageLayout,
                                    const VkClearDepthStencilValue* value, uint32_t count,
                                    const VkImageSubresourceRange* ranges) {
  clear_image(handle, image, {.depthStencil = *value}, {ranges, count});
}

void api::CmdResolveImage(VkCommandBuffer handle, VkImage source, VkImageLayout,
                          VkImage destination, VkImageLayout, uint32_t count,
                          const VkImageResolve* regions) {
  resolve_image(handle, source, destination, std::span(regions, count));
}

void api::CmdResolveImage2(VkCommandBuffer handle, const VkResolveImageInfo2* info) {
  resolve_image(handle, info->srcImage, info->dstImage,
                std::span(info->pRegions, info->regionCount));
}

void api::CmdBlitImage(VkCommandBuffer handle, VkImage source, VkImageLayout, VkImage destination,
                       VkImageLayout, uint32_t count, const VkImageBlit* regions, VkFilter filter) {
  blit_image(handle, source, destination, std::span(regions, count), filter);
}

void api::CmdBlitImage2(VkCommandBuffer handle, const VkBlitImageInfo2* info) {
  blit_image(handle, info->srcImage, info->dstImage, std::span(info->pRegions, info->regionCount),
             info->filter);
}

}  // namespace scoria::vk
