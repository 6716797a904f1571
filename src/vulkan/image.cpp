#include "vulkan/image.h"

#include <bit>

#include "util/text.h"
#include "vulkan/api.h"
#include "vulkan/device.h"
#include "vulkan/device_memory.h"
#include "vulkan/format_support.h"
#include "vulkan/wsi/swapchain.h"

namespace scoria::vk {
namespace {

ImageDescription describe(const VkImageCreateInfo& info) {
  const auto* stencil = find_chained<VkImageStencilUsageCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO);
  return {.type = info.imageType,
          .format = info.format,
          .extent = info.extent,
          .levels = info.mipLevels,
          .layers = info.arrayLayers,
          .samples = info.samples,
          .tiling = info.tiling,
          .usage = info.usage | (stencil ? stencil->stencilUsage : 0),
          .flags = info.flags};
}

// Null if the vendor can lay the image out.
const char* find_fault(const Device& device, const ImageDescription& image) {
  const FormatFeatures features = features_of(device.hardware(), image.format);
  const bool linear = image.tiling == VK_IMAGE_TILING_LINEAR;
  if ((linear ? features.linear : features.optimal) == 0) return "its tiling is not supported";
  const auto [width, height, depth] = image.extent;
  const uint32_t longest = std::max({width, height, depth});
  const Properties& limits = device.description().properties;
  if (std::min({width, height, depth, image.levels, image.layers, image.samples}) == 0 ||
      longest > limits.maxImageDimension2D || image.layers > limits.maxImageArrayLayers ||
      image.levels > static_cast<uint32_t>(std::bit_width(longest))) {
    return "its extent, levels or layers are out of range";
  }
  if (linear && image.samples > 1) return "a linear image has one sample";
  if (linear && !device.description().has_any_linear_shape &&
      std::max({depth, image.levels, image.layers}) > 1) {
    return "a linear image has one slice, level and layer";
  }
  return nullptr;
}

}  // namespace

VkResult Image::init(const VkImageCreateInfo& info) {
  layout_.image = describe(info);
  if (const char* fault = find_fault(device(), layout_.image)) {
    device().report_error(VK_OBJECT_TYPE_DEVICE, device(),
                          fmt::format("vkCreateImage: cannot make an image of format {}: {}",
                                      static_cast<int>(info.format), fault));
    return VK_ERROR_FORMAT_NOT_SUPPORTED;
  }
  device().hardware().lay_out_image(layout_);
  return check_resource_size(device(), layout_.size);
}

VkMemoryRequirements Image::memory_requirements() const {
  return requirements_for(device(), layout_.size, layout_.alignment);
}

void Image::bind(VkDeviceMemory memory, VkDeviceSize offset) {
  address_ = DeviceMemory::from(memory)->bo().address() + offset;
}

VkImageSubresourceRange Image::resolve(VkImageSubresourceRange range) const {
  if (range.levelCount == VK_REMAINING_MIP_LEVELS) {
    range.levelCount = description().levels - range.baseMipLevel;
  }
  if (range.layerCount == VK_REMAINING_ARRAY_LAYERS) {
    range.layerCount = description().layers - range.baseArrayLayer;
  }
  return range;
}

ImageViewDescription Image::level_view(VkImageAspectFlags aspects, uint32_t level) const {
  constexpr VkImageViewType kTypes[] = {VK_IMAGE_VIEW_TYPE_1D_ARRAY, VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                        VK_IMAGE_VIEW_TYPE_3D};
  return {
      .layout = &layout_,
      .address = address_,
      .aspects = aspects,
      .type = kTypes[description().type],
      .format = std::has_single_bit(aspects) ? layout_.plane(aspects).format : description().format,
      .base_level = level,
      .layer_count = description().layers};
}

VkResult api::CreateImage(VkDevice device, const VkImageCreateInfo* info,
                          const VkAllocationCallbacks* callbacks, VkImage* image) {
  return Image::create(device, callbacks, image, *info);
}

void api::DestroyImage(VkDevice, VkImage image, const VkAllocationCallbacks*) {
  Image::destroy(image);
}

void api::GetImageMemoryRequirements(VkDevice, VkImage image, VkMemoryRequirements* requirements) {
  *requirements = Image::from(image)->memory_requirements();
}

void api::GetImageMemoryRequirements2(VkDevice, const VkImageMemoryRequirementsInfo2* info,
                                      VkMemoryRequirements2* requirements) {
  write_requirements(Image::from(info->image)->memory_requirements(), *requirements);
}

void api::GetDeviceImageMemoryRequirements(VkDevice device,
                                           const VkDeviceImageMemoryRequirements* info,
                                           VkMemoryRequirements2* requirements) {
  Image image(*Device::from(device), Allocator());
  image.init(*info->pCreateInfo);  // One that is too large still has its size.
  write_requirements(image.memory_requirements(), *requirements);
}

void api::GetImageSubresourceLayout(VkDevice, VkImage image, const VkImageSubresource* subresource,
                                    VkSubresourceLayout* layout) {
  const ImageLayout& whole = Image::from(image)->layout();
  const PlaneLayout& plane = whole.plane(subresource->aspectMask);
  const LevelLayout& level = plane.levels[subresource->mipLevel];
  *layout = {.offset = plane.offset + subresource->arrayLayer * plane.layer_pitch + level.offset,
             .size = level.slice_pitch * whole.image.level_extent(subresource->mipLevel).depth,
             .rowPitch = level.row_pitch,
             .arrayPitch = plane.layer_pitch,
             .depthPitch = level.slice_pitch};
}

VkResult api::BindImageMemory(VkDevice, VkImage image, VkDeviceMemory memory, VkDeviceSize offset) {
  Image::from(image)->bind(memory, offset);
  return VK_SUCCESS;
}

VkResult api::BindImageMemory2(VkDevice, uint32_t count, const VkBindImageMemoryInfo* infos) {
  for (const VkBindImageMemoryInfo& info : std::span(infos, count)) {
    const auto* alias = find_chained<VkBindImageMemorySwapchainInfoKHR>(
        info.pNext, VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR);
    if (alias && alias->swapchain) {
      Image::from(info.image)
          ->bind(Swapchain::from(alias->swapchain)->memory_of(alias->imageIndex), 0);
    } else {
      Image::from(info.image)->bind(info.memory, info.memoryOffset);
    }
  }
  return VK_SUCCESS;
}

}  // namespace scoria::vk
