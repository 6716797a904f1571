// The layout of images, and the descriptors of images, texel buffers and samplers.
#pragma once

#include "adreno/driver/generation.h"
#include "vulkan/image_layout.h"

namespace scoria::adreno {

void lay_out_planes(vk::ImageLayout& layout);

// The first level and layer of a view.
struct ViewSurface {
  uint64_t address = 0;
  uint64_t layer_pitch = 0;  // Or that of a volume's slices.
  uint32_t row_pitch = 0;
  pm4::TileMode tile_mode = pm4::TileMode::linear;
};

ViewSurface surface_of(const vk::ImageViewDescription& view, const vk::PlaneLayout& plane);

constexpr pm4::Samples sample_count(uint32_t samples) {
  return static_cast<pm4::Samples>(std::countr_zero(samples));
}

pm4::TextureDescriptor image_descriptor(const vk::ImageViewDescription& view,
                                        vk::ImageAccess access);
pm4::TexelBufferDescriptor texel_buffer_descriptor(const vk::TexelBufferDescription& view);
pm4::SamplerDescriptor sampler_descriptor(const vk::SamplerDescription& sampler);

// What samplers index, in the order of VkBorderColor.
constexpr uint32_t kBorderColorCount = VK_BORDER_COLOR_INT_OPAQUE_WHITE + 1;
using BorderColorTable =
    std::array<std::array<uint32_t, pm4::BorderColor::kDwords>, kBorderColorCount>;
BorderColorTable border_color_table();

}  // namespace scoria::adreno
