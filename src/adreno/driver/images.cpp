#include "adreno/driver/images.h"

#include <algorithm>

#include "adreno/driver/formats.h"
#include "adreno/hw/surface.h"
#include "util/bits.h"

namespace scoria::adreno {
namespace {

using pm4::Swizzle;

// PlaneLayout's vendor data.
struct PlaneTiling {
  Tiling tiling;
  uint32_t pitch_alignment;
};

// Copies see a texel as an integer. Tiles would show them other bits than Vulkan defines for a
// swapped format, which is stored unswapped, and for two channels of 8 bits, whose tiles differ.
bool may_tile(const vk::ImageDescription& image, const vk::FormatInfo& info) {
  if (image.tiling == VK_IMAGE_TILING_LINEAR || image.type == VK_IMAGE_TYPE_1D) return false;
  if (info.is_compressed()) return true;
  const bool may_be_such = info.block_bytes == 2 || info.block_bytes == 4;
  if (may_be_such && (image.flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT)) return false;
  const HardwareFormat hardware = texture_format(info);
  const bool has_two_bytes = info.block_bytes == 2 && info.component_count == 2;
  return hardware.swap == pm4::Swap::rgba && hardware.format != pm4::Format::a1rgb5_unorm &&
         !has_two_bytes;
}

void add_plane(vk::ImageLayout& layout, vk::PlaneLayout& plane, VkFormat format) {
  const vk::ImageDescription& image = layout.image;
  const vk::FormatInfo& info = vk::format_info(format);
  Tiling tiling = may_tile(image, info) ? Tiling::wide_levels : Tiling::linear;
  if (!info.is_color()) tiling = Tiling::all_levels;
  const Surface surface = lay_out_surface({.width = image.extent.width,
                                           .height = image.extent.height,
                                           .depth = image.extent.depth,
                                           .levels = image.levels,
                                           .layers = image.layers,
                                           .block_bytes = info.block_bytes * image.samples,
                                           .block_width = info.block_width,
                                           .block_height = info.block_height,
                                           .is_volume = image.type == VK_IMAGE_TYPE_3D,
                                           .tiling = tiling});
  plane = {.format = format, .offset = layout.size, .layer_pitch = surface.layer_pitch};
  for (uint32_t index = 0; index < image.levels; ++index) {
    const SurfaceLevel& level = surface.levels[index];
    plane.levels[index] = {level.offset, level.slice_pitch, level.row_pitch};
  }
  plane.set_vendor_data(PlaneTiling{surface.tiling, surface.pitch_alignment});
  layout.size += surface.size;
}

bool is_stencil_of_word(const vk::ImageViewDescription& view) {
  return view.format == VK_FORMAT_D24_UNORM_S8_UINT && view.aspects == VK_IMAGE_ASPECT_STENCIL_BIT;
}

// The hardware formats of BC1 and of the stencil in a word have channels that Vulkan's lack.
template <typename Descriptor>
void set_format(Descriptor& descriptor, const vk::FormatInfo& info, bool is_stencil,
                const std::array<vk::Swizzle, 4>& swizzle) {
  HardwareFormat hardware = texture_format(info);
  std::array picks = {Swizzle::x, Swizzle::y, Swizzle::z, Swizzle::w, Swizzle::zero, Swizzle::one};
  if (info.index_of(vk::Channel::a) < 0) picks[3] = Swizzle::one;
  if (is_stencil) {
    hardware = {pm4::Format::rgba8_uint, pm4::Swap::abgr};
    picks[1] = picks[2] = Swizzle::zero;
  }
  descriptor.format = hardware.format;
  descriptor.swap = hardware.swap;
  descriptor.srgb = info.numeric() == vk::Numeric::srgb;
  descriptor.x = picks[static_cast<size_t>(swizzle[0])];
  descriptor.y = picks[static_cast<size_t>(swizzle[1])];
  descriptor.z = picks[static_cast<size_t>(swizzle[2])];
  descriptor.w = picks[static_cast<size_t>(swizzle[3])];
}

void set_extent(pm4::TextureDescriptor& descriptor, const vk::ImageViewDescription& view,
                vk::ImageAccess access) {
  constexpr uint32_t kCubeFaces = 6;
  const VkExtent3D extent = view.layout->image.level_extent(view.base_level);
  const vk::FormatInfo& stored = vk::format_info(view.plane().format);
  const bool counts_blocks = !vk::format_info(view.format).is_compressed();
  descriptor.width = div_round_up(extent.width, counts_blocks ? stored.block_width : 1);
  descriptor.height = div_round_up(extent.height, counts_blocks ? stored.block_height : 1);
  descriptor.depth = view.layer_count;
  descriptor.type = pm4::TextureType::d2;
  if (view.type == VK_IMAGE_VIEW_TYPE_1D || view.type == VK_IMAGE_VIEW_TYPE_1D_ARRAY) {
    descriptor.type = pm4::TextureType::d1;
  } else if (view.type == VK_IMAGE_VIEW_TYPE_3D) {
    descriptor.type = pm4::TextureType::d3;
    descriptor.depth = extent.depth;
  } else if (access == vk::ImageAccess::sampled &&
             (view.type == VK_IMAGE_VIEW_TYPE_CUBE || view.type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY)) {
    descriptor.type = pm4::TextureType::cube;
    descriptor.depth /= kCubeFaces;
  }
}

pm4::Wrap wrap_of(VkSamplerAddressMode mode) {
  using enum pm4::Wrap;
  constexpr pm4::Wrap kWraps[] = {repeat, mirrored_repeat, clamp_to_edge, clamp_to_border,
                                  mirror_clamp_to_edge};
  return kWraps[mode];
}

// Levels of detail lie within 16 of zero.
int32_t fixed_lod(float lod, bool is_signed) {
  constexpr float kUnit = 1 << pm4::kLodFractionBits;
  constexpr float kLimit = 16 * kUnit;
  return static_cast<int32_t>(std::clamp(lod * kUnit, is_signed ? -kLimit : 0, kLimit - 1));
}

// Each channel is 0 or 1.
pm4::BorderColor border_color(bool is_white, bool is_opaque, bool is_integer) {
  const auto spread = [&](uint64_t one, unsigned bits, uint64_t alpha_one) {
    const uint64_t color = is_white ? one | one << bits | one << 2 * bits : 0;
    return color | (is_opaque ? alpha_one << 3 * bits : 0);
  };
  const uint32_t one = is_integer ? 1 : std::bit_cast<uint32_t>(1.0F);
  const uint32_t color = is_white ? one : 0;
  const uint64_t half_one = is_integer ? 1 : 0x3c00;
  return {.red = color,
          .green = color,
          .blue = color,
          .alpha = is_opaque ? one : 0,
          .unorm16 = spread(UINT16_MAX, 16, UINT16_MAX),
          .snorm16 = spread(INT16_MAX, 16, INT16_MAX),
          .float16 = spread(half_one, 16, half_one),
          .r5g6b5 = is_white ? UINT16_MAX : 0U,
          .rgb5a1 = low_word(spread(low_mask(5), 5, 1)),
          .rgba4 = low_word(spread(low_mask(4), 4, low_mask(4))),
          .unorm8 = low_word(spread(UINT8_MAX, 8, UINT8_MAX)),
          .snorm8 = low_word(spread(INT8_MAX, 8, INT8_MAX)),
          .rgb10a2 = low_word(spread(low_mask(10), 10, low_mask(2))),
          .z24 = is_white ? low_word(low_mask(24)) : 0,
          .srgb = spread(half_one, 16, half_one)};
}

}  // namespace

void lay_out_planes(vk::ImageLayout& layout) {
  const bool has_two_planes = layout.image.format == VK_FORMAT_D32_SFLOAT_S8_UINT;
  layout.size = 0;
  layout.alignment = kSurfacePageBytes;
  layout.plane_count = has_two_planes ? 2 : 1;
  add_plane(layout, layout.planes[0], has_two_planes ? VK_FORMAT_D32_SFLOAT : layout.image.format);
  if (has_two_planes) add_plane(layout, layout.planes[1], VK_FORMAT_S8_UINT);
}

ViewSurface surface_of(const vk::ImageViewDescription& view, const vk::PlaneLayout& plane) {
  const vk::ImageDescription& image = view.layout->image;
  const vk::LevelLayout& level = plane.levels[view.base_level];
  const uint64_t pitch = image.type == VK_IMAGE_TYPE_3D ? level.slice_pitch : plane.layer_pitch;
  const bool tiled =
      is_tiled(plane.vendor_data<PlaneTiling>().tiling, image.level_extent(view.base_level).width);
  return {.address = view.address + plane.offset + level.offset + view.base_layer * pitch,
          .layer_pitch = pitch,
          .row_pitch = level.row_pitch,
          .tile_mode = tiled ? pm4::TileMode::tiled : pm4::TileMode::linear};
}

pm4::TextureDescriptor image_descriptor(const vk::ImageViewDescription& view,
                                        vk::ImageAccess access) {
  const vk::ImageDescription& image = view.layout->image;
  const vk::PlaneLayout& plane = view.plane();
  const auto tiling = plane.vendor_data<PlaneTiling>();
  const ViewSurface surface = surface_of(view, plane);
  pm4::TextureDescriptor descriptor = {
      .tile_mode = surface.tile_mode,
      .last_level = access == vk::ImageAccess::sampled ? view.level_count - 1 : 0,
      .samples = sample_count(image.samples),
      .pitch_alignment =
          static_cast<uint32_t>(std::countr_zero(tiling.pitch_alignment / kLeastPitchBytes)),
      .pitch = surface.row_pitch,
      .array_pitch = low_word(surface.layer_pitch / kSurfacePageBytes),
      .address = surface.address};
  set_format(descriptor, vk::format_info(view.format), is_stencil_of_word(view), view.swizzle);
  set_extent(descriptor, view, access);
  // Counted in blocks, a tiled level may be narrow.
  descriptor.tile_all =
      surface.tile_mode == pm4::TileMode::tiled &&
      (tiling.tiling == Tiling::all_levels || descriptor.width < kNarrowestTiledLevel);
  if (view.type == VK_IMAGE_VIEW_TYPE_3D) {
    const uint64_t last = plane.levels[image.levels - 1].slice_pitch;
    descriptor.min_slice_size = last <= kHighestSliceFloor ? low_word(last) / kSurfacePageBytes : 0;
  }
  return descriptor;
}

pm4::TexelBufferDescriptor texel_buffer_descriptor(const vk::TexelBufferDescription& view) {
  const vk::FormatInfo& info = vk::format_info(view.format);
  const uint32_t offset = view.address % pm4::kSurfaceAlignment;
  pm4::TexelBufferDescriptor descriptor = {.texels = view.texel_count,
                                           .texels_per_element = 1,
                                           .first_texel = offset / info.block_bytes,
                                           .type = pm4::TextureType::buffer,
                                           .address = view.address - offset};
  set_format(descriptor, info, false, vk::ImageViewDescription().swizzle);
  return descriptor;
}

pm4::SamplerDescriptor sampler_descriptor(const vk::SamplerDescription& sampler) {
  constexpr unsigned kBiasBits = 13;
  const uint32_t anisotropy = std::bit_width(static_cast<uint32_t>(sampler.max_anisotropy) / 2);
  const auto filter_of = [&](VkFilter filter) {
    if (filter == VK_FILTER_NEAREST) return pm4::TextureFilter::nearest;
    return anisotropy != 0 ? pm4::TextureFilter::anisotropic : pm4::TextureFilter::linear;
  };
  // The comparisons and the reductions are numbered as in Vulkan.
  return {.linear_mipmaps = sampler.mipmap == VK_SAMPLER_MIPMAP_MODE_LINEAR,
          .magnify = filter_of(sampler.magnification),
          .minify = filter_of(sampler.minification),
          .wrap_s = wrap_of(sampler.address_modes[0]),
          .wrap_t = wrap_of(sampler.address_modes[1]),
          .wrap_r = wrap_of(sampler.address_modes[2]),
          .anisotropy = anisotropy,
          .lod_bias = low_word(fixed_lod(sampler.lod_bias, true) & low_mask(kBiasBits)),
          .compare = static_cast<pm4::CompareFunction>(sampler.compare_op),
          .unnormalized = sampler.unnormalized,
          .max_lod = static_cast<uint32_t>(fixed_lod(sampler.max_lod, false)),
          .min_lod = static_cast<uint32_t>(fixed_lod(sampler.min_lod, false)),
          .reduction = static_cast<pm4::Reduction>(sampler.reduction),
          .border = sampler.border};
}

BorderColorTable border_color_table() {
  BorderColorTable table = {};
  for (uint32_t index = 0; index < kBorderColorCount; ++index) {
    table[index] = border_color(index >= VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE,
                                index >= VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK, index % 2 != 0)
                       .pack();
  }
  return table;
}

}  // namespace scoria::adreno
