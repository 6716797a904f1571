#include "amd/driver/images.h"

#include "util/bits.h"

namespace scoria::amd {
namespace {

// What a plane keeps for its views.
struct PlaneData {
  const SurfaceRules* rules = nullptr;
  SurfaceShape shape;
  uint32_t chain_pitch = 0;
};

Extent in_blocks(VkExtent3D extent, const vk::FormatInfo& format) {
  return {div_round_up(extent.width, format.block_width),
          div_round_up(extent.height, format.block_height)};
}

SurfaceKind kind_of(const vk::ImageDescription& image, const vk::FormatInfo& format) {
  if (!format.is_color()) return SurfaceKind::depth_stencil;
  if (image.type == VK_IMAGE_TYPE_1D) return SurfaceKind::line;
  if (image.type == VK_IMAGE_TYPE_2D) return SurfaceKind::plane;
  const bool is_sliced = image.flags & VK_IMAGE_CREATE_2D_VIEW_COMPATIBLE_BIT_EXT;
  return is_sliced ? SurfaceKind::sliced_volume : SurfaceKind::volume;
}

void add_plane(const SurfaceRules& rules, VkFormat plane_format, vk::ImageLayout& layout) {
  const vk::ImageDescription& image = layout.image;
  const vk::FormatInfo& format = vk::format_info(plane_format);
  SurfaceShape shape = {.extent = in_blocks(image.extent, format),
                        .slices = image.layers * image.extent.depth,
                        .levels = image.levels,
                        .samples = image.samples,
                        .element_bytes = format.block_bytes,
                        .is_volume = image.type == VK_IMAGE_TYPE_3D};
  if (image.tiling == VK_IMAGE_TILING_OPTIMAL) {
    shape.mode = choose_swizzle_mode(rules, shape, kind_of(image, format), format.is_compressed());
  }
  const Surface surface = rules.lay_out(shape);

  vk::PlaneLayout& plane = layout.planes[layout.plane_count++];
  plane.format = plane_format;
  plane.offset = align_up(layout.size, surface.alignment);
  plane.layer_pitch = surface.slice_bytes;
  for (uint32_t index = 0; index < image.levels; ++index) {
    const SurfaceLevel& level = surface.levels[index];
    plane.levels[index] = {level.offset,
                           image.type == VK_IMAGE_TYPE_3D ? surface.slice_bytes : level.bytes,
                           level.pitch * format.block_bytes};
  }
  plane.set_vendor_data(PlaneData{&rules, shape, surface.chain_pitch});
  layout.size = plane.offset + surface.bytes;
  layout.alignment = std::max<uint64_t>(layout.alignment, surface.alignment);
}

}  // namespace

void lay_out_image(const SurfaceRules& rules, vk::ImageLayout& layout) {
  const vk::FormatInfo& format = vk::format_info(layout.image.format);
  layout.plane_count = 0;
  if (format.has_depth() && format.has_stencil()) {
    const bool is_float = format.numeric() == vk::Numeric::sfloat;
    add_plane(rules, is_float ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_D16_UNORM, layout);
    add_plane(rules, VK_FORMAT_S8_UINT, layout);
  } else {
    add_plane(rules, format.format, layout);
  }
}

SurfaceView surface_view(const vk::ImageViewDescription& view, const vk::PlaneLayout& plane) {
  const vk::ImageDescription& image = view.layout->image;
  const auto [rules, shape, chain_pitch] = plane.vendor_data<PlaneData>();
  SurfaceView surface = {.address = view.address + plane.offset,
                         .mode = shape.mode,
                         .extent = {image.extent.width, image.extent.height},
                         .depth = image.extent.depth,
                         .levels = image.levels,
                         .base_level = view.base_level,
                         .base_layer = view.base_layer,
                         .chain_pitch = chain_pitch};
  const vk::FormatInfo& stored = vk::format_info(plane.format);
  if (!stored.is_compressed() || vk::format_info(view.format).is_compressed()) return surface;

  surface.extent = shape.extent;
  const Extent wanted = in_blocks(image.level_extent(view.base_level), stored);
  const Extent halved = {std::max(shape.extent.width >> view.base_level, 1U),
                         std::max(shape.extent.height >> view.base_level, 1U)};
  if (halved == wanted) return surface;
  // Such a view has one layer.
  const LevelAlias alias = rules->alias_level(shape, view.base_level, wanted);
  return {.address = surface.address + view.base_layer * plane.layer_pitch + alias.offset,
          .mode = shape.mode,
          .extent = alias.extent,
          .depth = alias.depth,
          .levels = alias.levels,
          .base_level = alias.level,
          .chain_pitch = alias.chain_pitch};
}

// These are the cases in which RADV relies on it.
bool color_block_resolves(const vk::ImageViewDescription& source,
                          const vk::ImageViewDescription& destination) {
  const auto mode = [](const vk::ImageViewDescription& view) {
    return view.plane().vendor_data<PlaneData>().shape.mode;
  };
  const auto is_one_layer = [](const vk::ImageViewDescription& view) {
    return view.layout->image.type == VK_IMAGE_TYPE_2D && view.layout->image.layers == 1;
  };
  return is_one_layer(source) && is_one_layer(destination) && mode(source) == mode(destination) &&
         source.format != VK_FORMAT_R16G16_UNORM && source.format != VK_FORMAT_R16G16_SNORM;
}

}  // namespace scoria::amd
