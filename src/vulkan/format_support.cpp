// What the device can do with each format, and which images it can make.
#include "vulkan/format_support.h"

#include <bit>

#include "util/bits.h"
#include "vulkan/api.h"
#include "vulkan/physical_device.h"

namespace scoria::vk {
namespace {

constexpr VkFormatFeatureFlags2 kAttachment =
    VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT;
constexpr VkFormatFeatureFlags2 kWithoutFormat =
    VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT |
    VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
constexpr VkFormatFeatureFlags2 kFeaturesOfVulkan10 = low_mask(31);

VkFormatFeatureFlags2 complete_image_features(const FormatInfo& format,
                                              VkFormatFeatureFlags2 features) {
  if (features == 0) return 0;
  features |= VK_FORMAT_FEATURE_2_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_2_TRANSFER_DST_BIT;
  if (features & VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT) {
    features |= VK_FORMAT_FEATURE_2_BLIT_SRC_BIT;
    if (format.has_depth()) features |= VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT;
  }
  if (features & kAttachment) features |= VK_FORMAT_FEATURE_2_BLIT_DST_BIT;
  if (features & VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT) features |= kWithoutFormat;
  return features;
}

VkFormatFeatureFlags2 features_for(const Hardware& hardware, VkFormat format,
                                   VkImageTiling tiling) {
  const FormatFeatures features = features_of(hardware, format);
  if (tiling == VK_IMAGE_TILING_LINEAR) return features.linear;
  return tiling == VK_IMAGE_TILING_OPTIMAL ? features.optimal : 0;
}

VkImageUsageFlags usage_for(VkFormatFeatureFlags2 features) {
  struct Row {
    VkFormatFeatureFlags2 features;
    VkImageUsageFlags usage;
  };
  constexpr Row kRows[] = {
      {VK_FORMAT_FEATURE_2_TRANSFER_SRC_BIT, VK_IMAGE_USAGE_TRANSFER_SRC_BIT},
      {VK_FORMAT_FEATURE_2_TRANSFER_DST_BIT, VK_IMAGE_USAGE_TRANSFER_DST_BIT},
      {VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT, VK_IMAGE_USAGE_SAMPLED_BIT},
      {VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT, VK_IMAGE_USAGE_STORAGE_BIT},
      {VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT},
      {VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT,
       VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT},
      {kAttachment, VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT},
  };
  VkImageUsageFlags usage = 0;
  for (const Row& row : kRows) usage |= features & row.features ? row.usage : 0;
  return usage;
}

bool is_supported(const PhysicalDevice& device, const VkPhysicalDeviceImageFormatInfo2& info,
                  VkImageUsageFlags usage) {
  const Hardware& hardware = device.hardware();
  constexpr VkImageCreateFlags kRefusedFlags =
      VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT |
      VK_IMAGE_CREATE_SPARSE_ALIASED_BIT | VK_IMAGE_CREATE_PROTECTED_BIT |
      VK_IMAGE_CREATE_DISJOINT_BIT;
  const FormatInfo& format = format_info(info.format);
  VkFormatFeatureFlags2 features = features_for(hardware, info.format, info.tiling);
  if (features == 0 || (info.flags & kRefusedFlags)) return false;
  // A view may have any colour format with such a block, and the unsigned one can do the most.
  if ((info.flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT) && format.is_color()) {
    features |= features_for(hardware, raw_format(format.block_bytes), info.tiling);
  }
  if (usage & ~usage_for(features)) return false;
  if (info.type == VK_IMAGE_TYPE_3D && !format.is_color()) return false;
  if (info.type == VK_IMAGE_TYPE_1D && format.is_compressed()) return false;
  constexpr VkImageCreateFlags kSlicedFlags =
      VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT | VK_IMAGE_CREATE_2D_VIEW_COMPATIBLE_BIT_EXT;
  if (format.is_compressed() && info.flags & kSlicedFlags &&
      !device.description().slices_compressed_volumes) {
    return false;
  }
  if (info.tiling == VK_IMAGE_TILING_LINEAR) {
    const bool is_flat =
        info.type != VK_IMAGE_TYPE_3D && !(info.flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT);
    return format.is_color() && (is_flat || device.description().has_any_linear_shape);
  }
  return true;
}

VkExtent3D largest_extent(const Properties& limits, VkImageType type) {
  if (type == VK_IMAGE_TYPE_1D) return {limits.maxImageDimension1D, 1, 1};
  if (type == VK_IMAGE_TYPE_2D) return {limits.maxImageDimension2D, limits.maxImageDimension2D, 1};
  return {limits.maxImageDimension3D, limits.maxImageDimension3D, limits.maxImageDimension3D};
}

VkSampleCountFlags sample_counts(const PhysicalDevice& device,
                                 const VkPhysicalDeviceImageFormatInfo2& info,
                                 VkImageUsageFlags usage) {
  if (info.tiling != VK_IMAGE_TILING_OPTIMAL || info.type != VK_IMAGE_TYPE_2D ||
      (info.flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) ||
      !(features_of(device.hardware(), info.format).optimal & kAttachment)) {
    return VK_SAMPLE_COUNT_1_BIT;
  }
  const Properties& limits = device.description().properties;
  if (usage & VK_IMAGE_USAGE_STORAGE_BIT) return limits.storageImageSampleCounts;
  const FormatInfo& format = format_info(info.format);
  if (!format.is_color()) return limits.framebufferDepthSampleCounts;
  return format.is_integer() ? limits.framebufferIntegerColorSampleCounts
                             : limits.framebufferColorSampleCounts;
}

VkFormatProperties narrow(const FormatFeatures& features) {
  return {low_word(features.linear & kFeaturesOfVulkan10),
          low_word(features.optimal & kFeaturesOfVulkan10),
          low_word(features.buffer & kFeaturesOfVulkan10)};
}

}  // namespace

FormatFeatures features_of(const Hardware& hardware, VkFormat format) {
  const FormatInfo& info = format_info(format);
  if (info.block_bytes == 0) return {};
  FormatFeatures features = hardware.format_features(info);
  features.linear = complete_image_features(info, features.linear);
  features.optimal = complete_image_features(info, features.optimal);
  if (features.buffer & VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT) {
    features.buffer |= kWithoutFormat;
  }
  return features;
}

void api::GetPhysicalDeviceFormatProperties(VkPhysicalDevice device, VkFormat format,
                                            VkFormatProperties* properties) {
  *properties = narrow(features_of(PhysicalDevice::from(device)->hardware(), format));
}

void api::GetPhysicalDeviceFormatProperties2(VkPhysicalDevice device, VkFormat format,
                                             VkFormatProperties2* properties) {
  const FormatFeatures features = features_of(PhysicalDevice::from(device)->hardware(), format);
  properties->formatProperties = narrow(features);
  if (auto* wide = find_chained<VkFormatProperties3>(properties->pNext,
                                                     VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3)) {
    wide->linearTilingFeatures = features.linear;
    wide->optimalTilingFeatures = features.optimal;
    wide->bufferFeatures = features.buffer;
  }
}

VkResult api::GetPhysicalDeviceImageFormatProperties(VkPhysicalDevice device, VkFormat format,
                                                     VkImageType type, VkImageTiling tiling,
                                                     VkImageUsageFlags usage,
                                                     VkImageCreateFlags flags,
                                                     VkImageFormatProperties* properties) {
  const VkPhysicalDeviceImageFormatInfo2 info{
      .format = format, .type = type, .tiling = tiling, .usage = usage, .flags = flags};
  VkImageFormatProperties2 chained{};
  const VkResult result = GetPhysicalDeviceImageFormatProperties2(device, &info, &chained);
  *properties = chained.imageFormatProperties;
  return result;
}

VkResult api::GetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice handle,
                                                      const VkPhysicalDeviceImageFormatInfo2* info,
                                                      VkImageFormatProperties2* properties) {
  const PhysicalDevice& device = *PhysicalDevice::from(handle);
  properties->imageFormatProperties = {};
  const auto* stencil = find_chained<VkImageStencilUsageCreateInfo>(
      info->pNext, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO);
  const auto* external = find_chained<VkPhysicalDeviceExternalImageFormatInfo>(
      info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
  const VkImageUsageFlags usage = info->usage | (stencil ? stencil->stencilUsage : 0);
  if ((external && external->handleType != 0) || !is_supported(device, *info, usage)) {
    return VK_ERROR_FORMAT_NOT_SUPPORTED;
  }

  const Properties& limits = device.description().properties;
  const VkExtent3D extent = largest_extent(limits, info->type);
  const bool is_single =
      info->tiling == VK_IMAGE_TILING_LINEAR && !device.description().has_any_linear_shape;
  properties->imageFormatProperties = {
      .maxExtent = extent,
      .maxMipLevels = is_single ? 1 : static_cast<uint32_t>(std::bit_width(extent.width)),
      .maxArrayLayers =
          is_single || info->type == VK_IMAGE_TYPE_3D ? 1 : limits.maxImageArrayLayers,
      .sampleCounts = sample_counts(device, *info, usage),
      .maxResourceSize = limits.maxMemoryAllocationSize};
  return VK_SUCCESS;
}

}  // namespace scoria::vk
