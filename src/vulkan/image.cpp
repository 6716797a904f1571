// Formats and images. The one usage is as a colour attachment, which Vulkan requires of every
// device and which Amber asks for before it runs even a compute script. As no queue can draw,
// nothing reads or writes a texel, so an image needs a size but no layout.
#include <algorithm>
#include <bit>

#include "vulkan/api.h"
#include "vulkan/device.h"
#include "vulkan/device_memory.h"
#include "vulkan/physical_device.h"

namespace scoria::vk {
namespace {

constexpr VkImageUsageFlags kUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;

// Of the formats that must be colour attachments. 0 for all others.
uint32_t texel_bytes(VkFormat format) {
  switch (format) {
    case VK_FORMAT_R8_UNORM:
    case VK_FORMAT_R8_UINT:
    case VK_FORMAT_R8_SINT:
      return 1;
    case VK_FORMAT_R5G6B5_UNORM_PACK16:
    case VK_FORMAT_A1R5G5B5_UNORM_PACK16:
    case VK_FORMAT_R8G8_UNORM:
    case VK_FORMAT_R8G8_UINT:
    case VK_FORMAT_R8G8_SINT:
    case VK_FORMAT_R16_UINT:
    case VK_FORMAT_R16_SINT:
    case VK_FORMAT_R16_SFLOAT:
      return 2;
    case VK_FORMAT_R8G8B8A8_UNORM:
    case VK_FORMAT_R8G8B8A8_UINT:
    case VK_FORMAT_R8G8B8A8_SINT:
    case VK_FORMAT_R8G8B8A8_SRGB:
    case VK_FORMAT_B8G8R8A8_UNORM:
    case VK_FORMAT_B8G8R8A8_SRGB:
    case VK_FORMAT_A8B8G8R8_UNORM_PACK32:
    case VK_FORMAT_A8B8G8R8_UINT_PACK32:
    case VK_FORMAT_A8B8G8R8_SINT_PACK32:
    case VK_FORMAT_A8B8G8R8_SRGB_PACK32:
    case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
    case VK_FORMAT_A2B10G10R10_UINT_PACK32:
    case VK_FORMAT_R16G16_UINT:
    case VK_FORMAT_R16G16_SINT:
    case VK_FORMAT_R16G16_SFLOAT:
    case VK_FORMAT_R32_UINT:
    case VK_FORMAT_R32_SINT:
    case VK_FORMAT_R32_SFLOAT:
      return 4;
    case VK_FORMAT_R16G16B16A16_UINT:
    case VK_FORMAT_R16G16B16A16_SINT:
    case VK_FORMAT_R16G16B16A16_SFLOAT:
    case VK_FORMAT_R32G32_UINT:
    case VK_FORMAT_R32G32_SINT:
    case VK_FORMAT_R32G32_SFLOAT:
      return 8;
    case VK_FORMAT_R32G32B32A32_UINT:
    case VK_FORMAT_R32G32B32A32_SINT:
    case VK_FORMAT_R32G32B32A32_SFLOAT:
      return 16;
    default:
      return 0;
  }
}

bool is_supported(VkFormat format, VkImageType type, VkImageTiling tiling, VkImageUsageFlags usage,
                  VkImageCreateFlags flags) {
  return texel_bytes(format) != 0 && type == VK_IMAGE_TYPE_2D &&
         tiling == VK_IMAGE_TILING_OPTIMAL && usage == kUsage && flags == 0;
}

class Image : public DeviceObject<Image, VkImage> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkImageCreateInfo& info) {
    if (!is_supported(info.format, info.imageType, info.tiling, info.usage, info.flags)) {
      device().report_error(VK_OBJECT_TYPE_DEVICE, device(),
                            "vkCreateImage: the only images are 2D colour attachments");
      return VK_ERROR_FORMAT_NOT_SUPPORTED;
    }
    for (uint32_t level = 0; level < info.mipLevels; ++level) {
      size_ += uint64_t{std::max(info.extent.width >> level, 1U)} *
               std::max(info.extent.height >> level, 1U);
    }
    size_ *= uint64_t{texel_bytes(info.format)} * info.arrayLayers * info.samples;
    return check_resource_size(device(), size_);
  }

  VkMemoryRequirements memory_requirements() const { return requirements_for(device(), size_); }

 private:
  uint64_t size_ = 0;
};

}  // namespace

void api::GetPhysicalDeviceFormatProperties(VkPhysicalDevice, VkFormat format,
                                            VkFormatProperties* properties) {
  *properties = {};
  if (texel_bytes(format))
    properties->optimalTilingFeatures = VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT;
}

void api::GetPhysicalDeviceFormatProperties2(VkPhysicalDevice physical, VkFormat format,
                                             VkFormatProperties2* properties) {
  GetPhysicalDeviceFormatProperties(physical, format, &properties->formatProperties);
}

VkResult api::GetPhysicalDeviceImageFormatProperties(VkPhysicalDevice physical, VkFormat format,
                                                     VkImageType type, VkImageTiling tiling,
                                                     VkImageUsageFlags usage,
                                                     VkImageCreateFlags flags,
                                                     VkImageFormatProperties* properties) {
  *properties = {};
  if (!is_supported(format, type, tiling, usage, flags)) return VK_ERROR_FORMAT_NOT_SUPPORTED;
  const Properties& limits = PhysicalDevice::from(physical)->description().properties;
  *properties = {.maxExtent = {limits.maxImageDimension2D, limits.maxImageDimension2D, 1},
                 .maxMipLevels = static_cast<uint32_t>(std::bit_width(limits.maxImageDimension2D)),
                 .maxArrayLayers = limits.maxImageArrayLayers,
                 .sampleCounts = limits.framebufferColorSampleCounts,
                 .maxResourceSize = limits.maxMemoryAllocationSize};
  return VK_SUCCESS;
}

VkResult api::GetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice physical,
                                                      const VkPhysicalDeviceImageFormatInfo2* info,
                                                      VkImageFormatProperties2* properties) {
  return GetPhysicalDeviceImageFormatProperties(physical, info->format, info->type, info->tiling,
                                                info->usage, info->flags,
                                                &properties->imageFormatProperties);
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

VkResult api::BindImageMemory(VkDevice, VkImage, VkDeviceMemory, VkDeviceSize) {
  return VK_SUCCESS;
}

VkResult api::BindImageMemory2(VkDevice, uint32_t, const VkBindImageMemoryInfo*) {
  return VK_SUCCESS;
}

}  // namespace scoria::vk
