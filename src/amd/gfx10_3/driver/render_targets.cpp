// RDNA2's colour and depth surfaces, without compression.
#include <bit>

#include "amd/driver/formats.h"
#include "amd/driver/images.h"
#include "amd/gfx10_3/driver/gfx10_3.h"

namespace scoria::amd::gfx10_3 {
namespace {

using namespace pm4;

constexpr uint32_t kDepthSliceLowBits = 11;

uint32_t base_of(const SurfaceView& surface) {
  return low_word(surface.address / kSurfaceAddressUnit);
}

uint32_t high_base_of(const SurfaceView& surface) {
  return high_word(surface.address / kSurfaceAddressUnit);
}

uint32_t samples_log2(const vk::ImageViewDescription& view) {
  return std::countr_zero(view.layout->image.samples);
}

CbColorInfo color_info(const vk::FormatInfo& format) {
  const NumberType number = number_type(format);
  const bool is_normalized = !format.is_integer() && number != NumberType::floating;
  return {.format = color_format(format),
          .number_type = number,
          .comp_swap = component_swap(format),
          .blend_clamp = is_normalized,
          .blend_bypass = format.is_integer(),
          .simple_float = true,
          .round_mode = !is_normalized};
}

}  // namespace

Packets bind_color_target(uint32_t index, const vk::ImageViewDescription& view) {
  Packets packets;
  if (!view.layout) {
    packets.set_element(index, CbColorInfo{});
    return packets;
  }
  const vk::ImageDescription& image = view.layout->image;
  const vk::FormatInfo& format = vk::format_info(view.format);
  const SurfaceView surface = surface_view(view, view.plane());
  packets.set_element(index, CbColorBase{base_of(surface)});
  packets.set_element(index, CbColorBaseExt{high_base_of(surface)});
  // Without a mask of samples, its address must be that of the colours.
  packets.set_element(index, CbColorFmask{base_of(surface)});
  packets.set_element(index, CbColorFmaskBaseExt{high_base_of(surface)});
  packets.set_element(index,
                      CbColorView{.slice_start = surface.base_layer,
                                  .slice_max = surface.base_layer + view.layer_count - 1,
                                  .mip_level = surface.base_level},
                      color_info(format),
                      CbColorAttrib{.num_samples = samples_log2(view),
                                    .num_fragments = samples_log2(view),
                                    .force_dst_alpha_1 = format.index_of(vk::Channel::a) < 0});
  packets.set_element(index, CbColorAttrib2{.mip0_height = surface.extent.height - 1,
                                            .mip0_width = surface.extent.width - 1,
                                            .max_mip = surface.levels - 1});
  packets.set_element(index,
                      CbColorAttrib3{.mip0_depth = image.layers * image.extent.depth - 1,
                                     .color_sw_mode = surface.mode,
                                     .fmask_sw_mode = static_cast<uint32_t>(SwizzleMode::z_64kb_x),
                                     .resource_type = static_cast<ResourceType>(image.type),
                                     .cmask_pipe_aligned = true,
                                     .resource_level = 1});
  return packets;
}

Packets bind_depth_target(const vk::ImageViewDescription& view) {
  Packets packets;
  if (!view.layout) {
    packets.set_registers(DbZInfo{}, DbStencilInfo{});
    return packets;
  }
  const vk::FormatInfo& format = vk::format_info(view.layout->image.format);
  const SurfaceView depth = surface_view(view, view.layout->plane(VK_IMAGE_ASPECT_DEPTH_BIT));
  const SurfaceView stencil = surface_view(view, view.layout->plane(VK_IMAGE_ASPECT_STENCIL_BIT));
  const DepthFormat number =
      format.numeric() == vk::Numeric::sfloat ? DepthFormat::float32 : DepthFormat::unorm16;
  const uint32_t last_layer = view.base_layer + view.layer_count - 1;
  packets.set_registers(DbDepthView{.slice_start = view.base_layer,
                                    .slice_max = last_layer,
                                    .mipid = view.base_level,
                                    .slice_max_hi = last_layer >> kDepthSliceLowBits});
  packets.set_registers(
      DbDepthSizeXy{.x_max = depth.extent.width - 1, .y_max = depth.extent.height - 1});
  packets.set_registers(DbDepthInfo{.resource_level = 1},
                        DbZInfo{.format = format.has_depth() ? number : DepthFormat::invalid,
                                .num_samples = samples_log2(view),
                                .sw_mode = depth.mode,
                                .maxmip = depth.levels - 1,
                                .zrange_precision = true},
                        DbStencilInfo{.has_stencil = format.has_stencil(),
                                      .sw_mode = stencil.mode,
                                      .tile_stencil_disable = true},
                        DbZReadBase{base_of(depth)}, DbStencilReadBase{base_of(stencil)},
                        DbZWriteBase{base_of(depth)}, DbStencilWriteBase{base_of(stencil)});
  packets.set_registers(
      DbZReadBaseHi{high_base_of(depth)}, DbStencilReadBaseHi{high_base_of(stencil)},
      DbZWriteBaseHi{high_base_of(depth)}, DbStencilWriteBaseHi{high_base_of(stencil)});
  return packets;
}

}  // namespace scoria::amd::gfx10_3
