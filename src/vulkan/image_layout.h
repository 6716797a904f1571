// Images, views and samplers as plain data, which is how a vendor sees them.
#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "vulkan/format.h"

namespace scoria::vk {

constexpr uint32_t kMaxImageLevels = 15;

// What the hardware can do with a format. Shared code adds what follows from these:
// - the transfer features, for any image format, and BLIT_SRC and BLIT_DST;
// - SAMPLED_IMAGE_DEPTH_COMPARISON for sampled depth;
// - STORAGE_READ_WITHOUT_FORMAT and STORAGE_WRITE_WITHOUT_FORMAT for storage.
// An image format has a block of 1, 2, 4, 8 or 16 bytes in each plane.
struct FormatFeatures {
  VkFormatFeatureFlags2 linear = 0;
  VkFormatFeatureFlags2 optimal = 0;
  VkFormatFeatureFlags2 buffer = 0;
};

// Linear tiling comes only with colour images of one sample. Without
// Description::has_any_linear_shape they are 1D or 2D, with one level and layer.
struct ImageDescription {
  VkImageType type = VK_IMAGE_TYPE_2D;
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkExtent3D extent = {1, 1, 1};
  uint32_t levels = 1;
  uint32_t layers = 1;
  uint32_t samples = 1;
  VkImageTiling tiling = VK_IMAGE_TILING_OPTIMAL;
  VkImageUsageFlags usage = 0;  // Of all aspects.
  VkImageCreateFlags flags = 0;

  // In texels.
  VkExtent3D level_extent(uint32_t level) const {
    return {std::max(extent.width >> level, 1U), std::max(extent.height >> level, 1U),
            std::max(extent.depth >> level, 1U)};
  }
};

// Shared code reads these for linear images only, so for others their meaning is the vendor's.
struct LevelLayout {
  uint64_t offset = 0;       // Of layer 0, from the start of the plane.
  uint64_t slice_pitch = 0;  // The bytes of one slice of depth, or of a whole level in 2D.
  uint32_t row_pitch = 0;    // In bytes.
};

// A combined format has either two planes (D16_UNORM, X8_D24_UNORM_PACK32 or D32_SFLOAT, and then
// S8_UINT), or one of D24_UNORM_S8_UINT, whose stencil is the top byte of each word.
struct PlaneLayout {
  VkFormat format = VK_FORMAT_UNDEFINED;
  uint64_t offset = 0;  // From the start of the image.
  uint64_t layer_pitch = 0;
  std::array<LevelLayout, kMaxImageLevels> levels = {};
  std::array<std::byte, 64> vendor_bytes = {};

  template <typename Data>
  void set_vendor_data(const Data& data) {
    static_assert(std::is_trivially_copyable_v<Data> && sizeof(Data) <= sizeof(vendor_bytes));
    std::memcpy(vendor_bytes.data(), &data, sizeof(Data));
  }

  template <typename Data>
  Data vendor_data() const {
    Data data;
    std::memcpy(static_cast<void*>(&data), vendor_bytes.data(), sizeof(Data));
    return data;
  }
};

// An image has no state: its VkImageLayout means nothing, and new memory needs no preparing.
struct ImageLayout {
  ImageDescription image;
  uint64_t size = 0;
  uint64_t alignment = 1;
  uint32_t plane_count = 1;
  std::array<PlaneLayout, 2> planes = {};

  const PlaneLayout& plane(VkImageAspectFlags aspect) const {
    return planes[aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? plane_count - 1 : 0];
  }

  // Calls the function with those of the aspects that lie in each plane.
  template <typename Function>
  void for_each_plane(VkImageAspectFlags aspects, const Function& function) const {
    constexpr VkImageAspectFlags kStencil = VK_IMAGE_ASPECT_STENCIL_BIT;
    const VkImageAspectFlags apart = plane_count == 2 ? aspects & kStencil : 0;
    if (aspects != apart) function(aspects & ~apart);
    if (apart) function(apart);
  }
};

enum class Swizzle : uint8_t { r, g, b, a, zero, one };

// Copies and clears are shaders, so whatever its usage and flags, every plane of every image must
// take sampled and storage views of one level in the format of raw_format(block_bytes). They show
// each block's bits as Vulkan defines them for the plane's format. Their type is 1D array, 2D array
// or 3D, after the image, but a compressed image is viewed as 2D arrays unless it is 3D and the
// vendor lacks Description::slices_compressed_volumes. Multisampled images need
// such storage views only where the vendor reports shaderStorageImageMultisample; elsewhere they
// are drawn to, colours in that format too. Blits and resolves attach any image whose format allows
// it.
struct ImageViewDescription {
  const ImageLayout* layout = nullptr;
  uint64_t address = 0;  // Of the image, without the plane's offset.
  // One bit, but an attachment may have both depth and stencil.
  VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT;
  // In a 2D or 2D array view of a 3D image, the layers are the slices of its one level.
  VkImageViewType type = VK_IMAGE_VIEW_TYPE_2D;
  // The plane's format for a view of one of depth and stencil. If it is uncompressed and the plane
  // is compressed, a texel is a block, and the view has one level, and one layer or slice unless it
  // is 3D.
  VkFormat format = VK_FORMAT_UNDEFINED;
  // Applies to the RGBA that Vulkan makes of the format: depth or stencil is R, then 0, 0 and 1.
  std::array<Swizzle, 4> swizzle = {Swizzle::r, Swizzle::g, Swizzle::b, Swizzle::a};
  uint32_t base_level = 0;
  uint32_t level_count = 1;
  uint32_t base_layer = 0;
  uint32_t layer_count = 1;  // Six for each cube.

  const PlaneLayout& plane() const { return layout->plane(aspects); }
};

// An input attachment is `sampled`.
enum class ImageAccess : uint8_t { sampled, storage };

struct TexelBufferDescription {
  uint64_t address = 0;  // Aligned as the device's properties ask.
  uint32_t texel_count = 0;
  VkFormat format = VK_FORMAT_UNDEFINED;
};

struct SamplerDescription {
  VkFilter magnification = VK_FILTER_NEAREST;
  VkFilter minification = VK_FILTER_NEAREST;
  VkSamplerMipmapMode mipmap = VK_SAMPLER_MIPMAP_MODE_NEAREST;
  std::array<VkSamplerAddressMode, 3> address_modes = {};
  VkSamplerReductionMode reduction = VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE;
  float lod_bias = 0;
  float min_lod = 0;
  float max_lod = 0;
  float max_anisotropy = 1;  // 1 where it is off.
  bool compare = false;
  VkCompareOp compare_op = VK_COMPARE_OP_NEVER;  // NEVER where it is off.
  // One of the six of Vulkan 1.0. A table of them can be uploaded with the preamble.
  VkBorderColor border = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK;
  bool unnormalized = false;
};

// The unsigned format with a texel of 1, 2, 4, 8 or 16 bytes.
constexpr VkFormat raw_format(uint32_t bytes) {
  switch (bytes) {
    case 1:
      return VK_FORMAT_R8_UINT;
    case 2:
      return VK_FORMAT_R16_UINT;
    case 4:
      return VK_FORMAT_R32_UINT;
    case 8:
      return VK_FORMAT_R32G32_UINT;
    default:
      return VK_FORMAT_R32G32B32A32_UINT;
  }
}

}  // namespace scoria::vk
