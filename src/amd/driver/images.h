// Vulkan's images as surfaces, and their views as the parts of a surface that the hardware sees.
#pragma once

#include "amd/hw/surface.h"
#include "vulkan/image_layout.h"

namespace scoria::amd {

void lay_out_image(vk::ImageLayout& layout);

// What a descriptor or a render target's registers say of a view.
struct SurfaceView {
  uint64_t address = 0;
  pm4::SwizzleMode mode = pm4::SwizzleMode::linear;
  Extent extent;  // Of level 0, in the view's texels.
  uint32_t levels = 1;
  uint32_t base_level = 0;
  uint32_t base_layer = 0;
};

SurfaceView surface_view(const vk::ImageViewDescription& view, const vk::PlaneLayout& plane);

// Whether the colour block can average the samples of the one into the other.
bool color_block_resolves(const vk::ImageViewDescription& source,
                          const vk::ImageViewDescription& destination);

}  // namespace scoria::amd
