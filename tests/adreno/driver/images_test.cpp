// Layouts and descriptors. The sizes were compared with those of Mesa's fdl.
#include "adreno/driver/images.h"

#include "adreno/driver/formats.h"
#include "adreno/hw/surface.h"
#include "support/catch.h"
#include "util/random.h"

namespace scoria::adreno {
namespace {

using pm4::Format;
using pm4::Swap;
using pm4::TileMode;

vk::ImageLayout layout_of(const vk::ImageDescription& image) {
  vk::ImageLayout layout = {.image = image};
  lay_out_planes(layout);
  return layout;
}

TEST_CASE("narrow levels turn linear, but keep the pitch of tiles") {
  const vk::ImageLayout layout = layout_of(
      {.format = VK_FORMAT_R8G8B8A8_UNORM, .extent = {100, 20, 1}, .levels = 4, .layers = 2});
  const auto at = [&](uint32_t level) {
    return surface_of({.layout = &layout, .base_level = level, .base_layer = 1}, layout.planes[0]);
  };
  CHECK(layout.size == 2 * 28672);
  CHECK((at(0).address == 28672 && at(0).row_pitch == 512));
  CHECK((at(2).address == 28672 + 20480 && at(2).tile_mode == TileMode::tiled));
  CHECK((at(3).row_pitch == 256 && at(3).tile_mode == TileMode::linear));
}

TEST_CASE("the hardware can derive the slice pitch of every level of a volume") {
  Random random(1);
  for (unsigned trial = 0; trial < 2000; ++trial) {
    const auto any_size = [&] { return 1 + random.below(2U << random.below(11)); };
    SurfaceShape shape = {.width = any_size(), .height = any_size(), .depth = any_size()};
    shape.levels = std::bit_width(shape.width | shape.height | shape.depth);
    shape.block_bytes = 1 << random.below(5);
    shape.is_volume = true;
    shape.tiling = static_cast<Tiling>(random.below(2));
    const Surface surface = lay_out_surface(shape);
    const uint64_t last = surface.levels[shape.levels - 1].slice_pitch;
    const uint64_t floor = last <= kHighestSliceFloor ? last : 0;
    for (uint32_t index = 1; index < shape.levels; ++index) {
      const SurfaceLevel& level = surface.levels[index];
      REQUIRE(level.slice_pitch == std::max(surface.levels[0].slice_pitch >> 2 * index, floor));
      REQUIRE(level.slice_pitch >= uint64_t{level.row_pitch} * std::max(shape.height >> index, 1U));
      REQUIRE(level.slice_pitch % kSurfacePageBytes == 0);
    }
  }
}

TEST_CASE("an image is tiled only if an integer view shows Vulkan's bits") {
  const auto is_tiled = [](VkFormat format, VkImageCreateFlags flags = 0) {
    const vk::ImageLayout layout =
        layout_of({.format = format, .extent = {64, 64, 1}, .flags = flags});
    return surface_of({.layout = &layout}, layout.planes[0]).tile_mode == TileMode::tiled;
  };
  CHECK(is_tiled(VK_FORMAT_R8G8B8A8_SRGB));
  CHECK(is_tiled(VK_FORMAT_D16_UNORM, VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT));
  CHECK_FALSE(is_tiled(VK_FORMAT_R8G8B8A8_SRGB, VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT));
  CHECK_FALSE(is_tiled(VK_FORMAT_B8G8R8A8_UNORM));
  CHECK_FALSE(is_tiled(VK_FORMAT_R8G8_UINT));
}

TEST_CASE("formats follow from their channels") {
  const auto is = [](HardwareFormat found, Format format, Swap swap) {
    return found.format == format && found.swap == swap;
  };
  const vk::FormatInfo& alpha_first = vk::format_info(VK_FORMAT_R5G5B5A1_UNORM_PACK16);
  CHECK(is(texture_format(alpha_first), Format::a1rgb5_unorm, Swap::bgra));
  CHECK(is(color_format(alpha_first), Format::rgb5a1_unorm, Swap::abgr));
  CHECK(is(color_format(vk::format_info(VK_FORMAT_A2R10G10B10_UNORM_PACK32)),
           Format::rgb10a2_unorm_dest, Swap::bgra));
  CHECK(is(texture_format(vk::format_info(VK_FORMAT_EAC_R11_SNORM_BLOCK)), Format::eac_r11_snorm,
           Swap::rgba));
  const vk::FormatFeatures scaled = features_of(vk::format_info(VK_FORMAT_R16G16_SSCALED));
  CHECK((scaled.optimal == 0 && scaled.buffer == VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT));
  CHECK(features_of(vk::format_info(VK_FORMAT_D16_UNORM_S8_UINT)).optimal == 0);
  CHECK(features_of(vk::format_info(VK_FORMAT_ASTC_4x4_UNORM_BLOCK)).optimal == 0);
}

TEST_CASE("a sampler has fixed-point levels, and its border an entry of the table") {
  const pm4::SamplerDescriptor sampler =
      sampler_descriptor({.minification = VK_FILTER_LINEAR,
                          .lod_bias = -0.5F,
                          .max_lod = VK_LOD_CLAMP_NONE,
                          .max_anisotropy = 16,
                          .border = VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK});
  CHECK((sampler.lod_bias == 0x1f80 && sampler.max_lod == 0xfff && sampler.anisotropy == 4));
  CHECK(sampler.minify == pm4::TextureFilter::anisotropic);
  const auto color = pm4::BorderColor::unpack(border_color_table()[sampler.border].data());
  CHECK((color.red == 0 && color.alpha == 0x3f800000 && color.rgb10a2 == 0xc0000000));
}

}  // namespace
}  // namespace scoria::adreno
