#include "amd/driver/render_targets.h"

#include "amd/driver/formats.h"

namespace scoria::amd {
namespace {

using namespace pm4;

constexpr uint32_t kDepthSliceLowBits = 11;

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

ColorTarget::ColorTarget(const vk::ImageViewDescription& target)
    : surface(surface_view(target, target.plane())) {
  const vk::ImageDescription& image = target.layout->image;
  const vk::FormatInfo& format = vk::format_info(target.format);
  view = {.slice_start = surface.base_layer,
          .slice_max = surface.base_layer + target.layer_count - 1,
          .mip_level = surface.base_level};
  info = color_info(format);
  attrib = {.num_samples = samples_log2(target),
            .num_fragments = samples_log2(target),
            .force_dst_alpha_1 = format.index_of(vk::Channel::a) < 0};
  attrib2 = {.mip0_height = surface.extent.height - 1,
             .mip0_width = surface.extent.width - 1,
             .max_mip = surface.levels - 1};
  attrib3 = {.mip0_depth = image.layers * image.extent.depth - 1,
             .color_sw_mode = surface.mode,
             .resource_type = static_cast<ResourceType>(image.type)};
}

DepthTarget::DepthTarget(const vk::ImageViewDescription& target)
    : depth(surface_view(target, target.layout->plane(VK_IMAGE_ASPECT_DEPTH_BIT))),
      stencil(surface_view(target, target.layout->plane(VK_IMAGE_ASPECT_STENCIL_BIT))) {
  const vk::FormatInfo& format = vk::format_info(target.layout->image.format);
  const DepthFormat number =
      format.numeric() == vk::Numeric::sfloat ? DepthFormat::float32 : DepthFormat::unorm16;
  const uint32_t last_layer = target.base_layer + target.layer_count - 1;
  view = {.slice_start = target.base_layer,
          .slice_max = last_layer,
          .mipid = target.base_level,
          .slice_max_hi = last_layer >> kDepthSliceLowBits};
  size = {.x_max = depth.extent.width - 1, .y_max = depth.extent.height - 1};
  z_info = {.format = format.has_depth() ? number : DepthFormat::invalid,
            .num_samples = samples_log2(target),
            .sw_mode = depth.mode,
            .maxmip = depth.levels - 1,
            .zrange_precision = true};
  stencil_info = {.has_stencil = format.has_stencil(), .sw_mode = stencil.mode};
}

Packets write_zpass_counts(const DeviceInfo& /*info*/, uint64_t address) {
  Packets packets;
  packets.write_sample_counts(Event::zpass_done, address);
  return packets;
}

Packets rdna_depth_registers(const DepthTarget& target) {
  const SurfaceView& depth = target.depth;
  const SurfaceView& stencil = target.stencil;
  Packets packets;
  packets.set_registers(target.view);
  packets.set_registers(target.size);
  packets.set_registers(target.z_info, target.stencil_info, DbZReadBase{depth.base()},
                        DbStencilReadBase{stencil.base()}, DbZWriteBase{depth.base()},
                        DbStencilWriteBase{stencil.base()});
  packets.set_registers(DbZReadBaseHi{depth.high_base()}, DbStencilReadBaseHi{stencil.high_base()},
                        DbZWriteBaseHi{depth.high_base()},
                        DbStencilWriteBaseHi{stencil.high_base()});
  return packets;
}

}  // namespace scoria::amd
