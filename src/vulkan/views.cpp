#include "vulkan/views.h"

#include <bit>

#include "util/text.h"
#include "vulkan/api.h"
#include "vulkan/buffer.h"
#include "vulkan/device.h"
#include "vulkan/format_support.h"
#include "vulkan/image.h"

namespace scoria::vk {
namespace {

Swizzle swizzle_of(VkComponentSwizzle swizzle, Swizzle identity) {
  constexpr Swizzle kSwizzles[] = {Swizzle::zero, Swizzle::one, Swizzle::r,
                                   Swizzle::g,    Swizzle::b,   Swizzle::a};
  if (swizzle == VK_COMPONENT_SWIZZLE_IDENTITY) return identity;
  return kSwizzles[swizzle - VK_COMPONENT_SWIZZLE_ZERO];
}

ImageViewDescription describe(const Image& image, const VkImageViewCreateInfo& info) {
  const VkImageSubresourceRange range = image.resolve(info.subresourceRange);
  const VkComponentMapping& mapping = info.components;
  ImageViewDescription view = image.level_view(range.aspectMask, range.baseMipLevel);
  view.type = info.viewType;
  if (range.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT) view.format = info.format;
  view.swizzle = {swizzle_of(mapping.r, Swizzle::r), swizzle_of(mapping.g, Swizzle::g),
                  swizzle_of(mapping.b, Swizzle::b), swizzle_of(mapping.a, Swizzle::a)};
  view.level_count = range.levelCount;
  view.base_layer = range.baseArrayLayer;
  view.layer_count = range.layerCount;
  const bool of_slices =
      image.description().type == VK_IMAGE_TYPE_3D && info.viewType != VK_IMAGE_VIEW_TYPE_3D;
  if (of_slices && info.subresourceRange.layerCount == VK_REMAINING_ARRAY_LAYERS) {
    view.layer_count = image.description().level_extent(view.base_level).depth - view.base_layer;
  }
  return view;
}

VkResult refuse_format(const Device& device, std::string_view command, VkFormat format) {
  device.report_error(
      VK_OBJECT_TYPE_DEVICE, device,
      fmt::format("{}: format {} does not support this", command, static_cast<int>(format)));
  return VK_ERROR_FORMAT_NOT_SUPPORTED;
}

}  // namespace

VkResult ImageView::init(const VkImageViewCreateInfo& info) {
  const Image& image = *Image::from(info.image);
  const Hardware& hardware = device().hardware();
  const FormatFeatures of_format = features_of(hardware, info.format);
  const VkFormatFeatureFlags2 features = of_format.linear | of_format.optimal;
  if (features == 0) return refuse_format(device(), "vkCreateImageView", info.format);

  description_ = describe(image, info);
  if (!std::has_single_bit(description_.aspects)) return VK_SUCCESS;
  const auto* restricted = find_chained<VkImageViewUsageCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO);
  const VkImageUsageFlags usage = restricted ? restricted->usage : image.description().usage;
  if (usage & (VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT)) {
    hardware.write_image_descriptor(description_, ImageAccess::sampled,
                                    room_for(ImageAccess::sampled));
  }
  if ((usage & VK_IMAGE_USAGE_STORAGE_BIT) && (features & VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT)) {
    ImageViewDescription first_level = description_;
    first_level.level_count = 1;
    hardware.write_image_descriptor(first_level, ImageAccess::storage,
                                    room_for(ImageAccess::storage));
  }
  return VK_SUCCESS;
}

VkResult BufferView::init(const VkBufferViewCreateInfo& info) {
  const Hardware& hardware = device().hardware();
  const VkFormatFeatureFlags2 features = features_of(hardware, info.format).buffer;
  const bool uniform = features & VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT;
  const bool storage = features & VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT;
  if (!uniform && !storage) return refuse_format(device(), "vkCreateBufferView", info.format);

  const BufferRange range = Buffer::from(info.buffer)->range(info.offset, info.range);
  const TexelBufferDescription view{
      .address = range.address,
      .texel_count = static_cast<uint32_t>(range.size / format_info(info.format).block_bytes),
      .format = info.format};
  for (const ImageAccess access : {ImageAccess::sampled, ImageAccess::storage}) {
    if (access == ImageAccess::sampled ? uniform : storage) {
      hardware.write_texel_buffer_descriptor(view, access, room_for(access));
    }
  }
  return VK_SUCCESS;
}

VkResult Sampler::init(const VkSamplerCreateInfo& info) {
  const auto* reduction = find_chained<VkSamplerReductionModeCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO);
  // The border need not be a valid enumerator where no address mode uses it.
  const bool has_border =
      info.borderColor >= 0 && info.borderColor <= VK_BORDER_COLOR_INT_OPAQUE_WHITE;
  device().hardware().write_sampler_descriptor(
      {.magnification = info.magFilter,
       .minification = info.minFilter,
       .mipmap = info.mipmapMode,
       .address_modes = {info.addressModeU, info.addressModeV, info.addressModeW},
       .reduction =
           reduction ? reduction->reductionMode : VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE,
       .lod_bias = info.mipLodBias,
       .min_lod = info.minLod,
       .max_lod = info.maxLod,
       .max_anisotropy = info.anisotropyEnable ? info.maxAnisotropy : 1,
       .compare = info.compareEnable != VK_FALSE,
       .compare_op = info.compareEnable ? info.compareOp : VK_COMPARE_OP_NEVER,
       .border = has_border ? info.borderColor : VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
       .unnormalized = info.unnormalizedCoordinates != VK_FALSE},
      descriptor_.data());
  return VK_SUCCESS;
}

VkResult api::CreateImageView(VkDevice device, const VkImageViewCreateInfo* info,
                              const VkAllocationCallbacks* callbacks, VkImageView* view) {
  return ImageView::create(device, callbacks, view, *info);
}

void api::DestroyImageView(VkDevice, VkImageView view, const VkAllocationCallbacks*) {
  ImageView::destroy(view);
}

VkResult api::CreateBufferView(VkDevice device, const VkBufferViewCreateInfo* info,
                               const VkAllocationCallbacks* callbacks, VkBufferView* view) {
  return BufferView::create(device, callbacks, view, *info);
}

void api::DestroyBufferView(VkDevice, VkBufferView view, const VkAllocationCallbacks*) {
  BufferView::destroy(view);
}

VkResult api::CreateSampler(VkDevice device, const VkSamplerCreateInfo* info,
                            const VkAllocationCallbacks* callbacks, VkSampler* sampler) {
  return Sampler::create(device, callbacks, sampler, *info);
}

void api::DestroySampler(VkDevice, VkSampler sampler, const VkAllocationCallbacks*) {
  Sampler::destroy(sampler);
}

VkResult api::CreateSamplerYcbcrConversion(VkDevice device,
                                           const VkSamplerYcbcrConversionCreateInfo* info,
                                           const VkAllocationCallbacks*,
                                           VkSamplerYcbcrConversion* conversion) {
  *conversion = VK_NULL_HANDLE;
  return refuse_format(*Device::from(device), "vkCreateSamplerYcbcrConversion", info->format);
}

void api::DestroySamplerYcbcrConversion(VkDevice, VkSamplerYcbcrConversion,
                                        const VkAllocationCallbacks*) {}

}  // namespace scoria::vk
