// Vulkan's images as surfaces, and their views as the parts of a surface that the hardware sees.
#pragma once

#include "amd/hw/surface.h"
#include "util/bits.h"
#include "vulkan/image_layout.h"

namespace scoria::amd {

void lay_out_image(const SurfaceRules& rules, vk::ImageLayout& layout);

// What a descriptor or a render target's registers say of a view.
struct SurfaceView {
  uint64_t address = 0;
  pm4::SwizzleMode mode = pm4::SwizzleMode::linear;
  Extent extent;       // Of level 0, in the view's texels.
  uint32_t depth = 1;  // Of a volume.
  uint32_t levels = 1;
  uint32_t base_level = 0;
  uint32_t base_layer = 0;
  uint32_t chain_pitch = 0;

  // As the registers of a render target hold the address.
  uint32_t base() const { return low_word(address / kSurfaceAddressUnit); }
  uint32_t high_base() const { return high_word(address / kSurfaceAddressUnit); }
};

SurfaceView surface_view(const vk::ImageViewDescription& view, const vk::PlaneLayout& plane);

// Whether a colour block that resolves can average the samples of the one into the other.
bool color_block_resolves(const vk::ImageViewDescription& source,
                          const vk::ImageViewDescription& destination);

}  // namespace scoria::amd
