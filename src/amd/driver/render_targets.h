// What the generations' colour and depth registers share. Nothing is compressed.
#pragma once

#include <bit>

#include "amd/driver/images.h"
#include "amd/driver/packets.h"
#include "amd/winsys/amdgpu_info.h"

namespace scoria::amd {

inline uint32_t samples_log2(const vk::ImageViewDescription& view) {
  return std::countr_zero(view.layout->image.samples);
}

// In the terms of GFX10.3, without what only it has.
struct ColorTarget {
  explicit ColorTarget(const vk::ImageViewDescription& target);

  SurfaceView surface;
  pm4::CbColorView view;
  pm4::CbColorInfo info;
  pm4::CbColorAttrib attrib;
  pm4::CbColorAttrib2 attrib2;
  pm4::CbColorAttrib3 attrib3;
};

struct DepthTarget {
  explicit DepthTarget(const vk::ImageViewDescription& target);

  SurfaceView depth;
  SurfaceView stencil;
  pm4::DbDepthView view;
  pm4::DbDepthSizeXy size;
  pm4::DbZInfo z_info;
  pm4::DbStencilInfo stencil_info;
};

// Of GFX9 and GFX10.3.
Packets write_zpass_counts(const DeviceInfo& info, uint64_t address);

// All of it, where GFX10.3 and GFX11 have it.
Packets rdna_depth_registers(const DepthTarget& target);

}  // namespace scoria::amd
