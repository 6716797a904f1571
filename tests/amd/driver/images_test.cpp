// Surfaces, formats and the descriptors of images.
#include "amd/driver/images.h"

#include "amd/driver/descriptors.h"
#include "amd/driver/formats.h"
#include "amd/gfx9/hw/layouts.h"
#include "support/catch.h"

namespace scoria::amd {
namespace {

using pm4::ImageDescriptor;
using pm4::Swizzle;
using pm4::SwizzleMode;
using pm4::TexelFormat;

vk::ImageLayout layout_of(const vk::ImageDescription& image,
                          Generation generation = Generation::gfx10_3) {
  vk::ImageLayout layout = {.image = image};
  lay_out_image(surface_rules(generation), layout);
  return layout;
}

ImageDescriptor descriptor_of(const vk::ImageViewDescription& view) {
  return ImageDescriptor::unpack(
      image_descriptor(kGfx103Ops, view, vk::ImageAccess::sampled).data());
}

pm4::gfx9::ImageDescriptor gfx9_descriptor_of(const vk::ImageViewDescription& view) {
  return pm4::gfx9::ImageDescriptor::unpack(
      image_descriptor(kGfx9Ops, view, vk::ImageAccess::sampled).data());
}

TEST_CASE("surfaces have the sizes that AMD's addrlib gives them") {
  struct Row {
    SurfaceShape shape;
    uint64_t bytes;
    uint32_t first_level_in_tail;
    uint64_t offset;  // Of level 0, as the pitch.
    uint32_t pitch;
  };
  const Row rows[] = {
      {{{455, 2}, 8, 1, 2, 2, SwizzleMode::z_64kb_x}, 2097152, 1, 0, 512},
      {{{1, 1}, 8, 1, 8, 1, SwizzleMode::z_64kb_x}, 524288, 1, 0, 64},
      {{{44, 7932}, 5, 11, 1, 1, SwizzleMode::d_4kb_x}, 5079040, 7, 507904, 64},
      {{{2, 2274}, 1, 3, 1, 4, SwizzleMode::d_4kb_x}, 516096, 3, 221184, 32},
      {{{1, 1}, 7, 1, 1, 16, SwizzleMode::s_4kb}, 28672, 1, 0, 16},
      {{{213, 3}, 2, 1, 8, 2, SwizzleMode::r_64kb_x}, 524288, 1, 0, 256},
      {{{3925, 1}, 1, 5, 1, 16, SwizzleMode::linear}, 122368, 5, 59392, 3936},
      {{{32, 1}, 3, 2, 1, 8, SwizzleMode::linear}, 1536, 2, 256, 32},
  };
  for (const Row& row : rows) {
    const Surface surface = surface_rules(Generation::gfx10_3).lay_out(row.shape);
    CHECK(surface.bytes == row.bytes);
    CHECK(surface.first_level_in_tail == row.first_level_in_tail);
    CHECK(surface.levels[0].offset == row.offset);
    CHECK(surface.levels[0].pitch == row.pitch);
  }
}

TEST_CASE("GFX9's chains have the sizes that AMD's addrlib gives them") {
  struct Row {
    SurfaceShape shape;
    uint64_t bytes;
    uint32_t chain_pitch;
    uint64_t offset;  // Of the last level.
  };
  const Row rows[] = {
      {{{1000, 600}, 2, 10, 1, 4, SwizzleMode::d_64kb_x}, 8388608, 1024, 3997696},
      {{{44, 7932}, 5, 11, 1, 1, SwizzleMode::d_4kb_x}, 7618560, 192, 1138688},
      {{{300, 100}, 1, 9, 1, 2, SwizzleMode::z_64kb_x}, 262144, 256, 196608},
      {{{16, 32}, 3, 6, 1, 4, SwizzleMode::d_4kb_x}, 12288, 32, 0},
      {{{213, 3}, 2, 1, 8, 2, SwizzleMode::d_64kb_x}, 524288, 256, 0},
      {{{70, 20}, 40, 7, 1, 8, SwizzleMode::s_64kb, true}, 2359296, 64, 720896},
      {{{20, 20}, 200, 8, 1, 16, SwizzleMode::s_64kb, true}, 6815744, 64, 5111808},
      {{{100, 37}, 3, 5, 1, 4, SwizzleMode::linear}, 113664, 74, 36352},
  };
  for (const Row& row : rows) {
    const Surface surface = surface_rules(Generation::gfx9).lay_out(row.shape);
    CHECK(surface.bytes == row.bytes);
    CHECK(surface.chain_pitch == row.chain_pitch);
    CHECK(surface.levels[row.shape.levels - 1].offset == row.offset);
  }
}

TEST_CASE("each generation takes a swizzle mode that it has for the image") {
  const auto mode = [](Generation generation, const vk::ImageDescription& image) {
    const vk::ImageLayout layout = layout_of(image, generation);
    return surface_view({.layout = &layout, .format = image.format}, layout.planes[0]).mode;
  };
  vk::ImageDescription image = {.format = VK_FORMAT_BC3_UNORM_BLOCK, .extent = {512, 512, 1}};
  CHECK(mode(Generation::gfx9, image) == SwizzleMode::s_64kb);
  CHECK(mode(Generation::gfx11, image) == SwizzleMode::d_64kb);
  image.type = VK_IMAGE_TYPE_3D;
  CHECK(mode(Generation::gfx9, image) == SwizzleMode::s_64kb);
  image.format = VK_FORMAT_R32_UINT;
  image.levels = 2;
  CHECK(mode(Generation::gfx9, image) == SwizzleMode::d_64kb_x);
  image.flags = VK_IMAGE_CREATE_2D_VIEW_COMPATIBLE_BIT_EXT;
  CHECK(mode(Generation::gfx9, image) == SwizzleMode::linear);
  image.flags = 0;
  image.extent.depth = 512;
  CHECK(mode(Generation::gfx9, image) == SwizzleMode::linear);
  CHECK(mode(Generation::gfx11, image) == SwizzleMode::r_64kb_x);
}

TEST_CASE("on GFX9 a view of compressed blocks reaches all of each level") {
  const auto [type, extent] = GENERATE(std::pair{VK_IMAGE_TYPE_2D, VkExtent3D{1530, 22, 1}},
                                       std::pair{VK_IMAGE_TYPE_2D, VkExtent3D{190, 2000, 1}},
                                       std::pair{VK_IMAGE_TYPE_3D, VkExtent3D{380, 190, 40}});
  const vk::ImageLayout layout =
      layout_of({.type = type, .format = VK_FORMAT_BC3_UNORM_BLOCK, .extent = extent, .levels = 9},
                Generation::gfx9);
  for (uint32_t level = 0; level < layout.image.levels; ++level) {
    const auto descriptor = gfx9_descriptor_of({.layout = &layout,
                                                .type = static_cast<VkImageViewType>(type),
                                                .format = vk::raw_format(16),
                                                .base_level = level});
    const auto size = [&](uint32_t last) {
      return std::max((last + 1) >> descriptor.base_level, 1U);
    };
    const VkExtent3D texels = layout.image.level_extent(level);
    CHECK(size(descriptor.width) == (texels.width + 3) / 4);
    CHECK(size(descriptor.height) == (texels.height + 3) / 4);
    CHECK(size(descriptor.depth) == texels.depth);
  }
}

TEST_CASE("on GFX9 a line is a plane of one row, and a format two numbers") {
  const vk::ImageLayout layout = layout_of(
      {.type = VK_IMAGE_TYPE_1D, .format = VK_FORMAT_R8G8B8A8_SRGB, .extent = {100, 1, 1}},
      Generation::gfx9);
  const auto descriptor = gfx9_descriptor_of(
      {.layout = &layout, .type = VK_IMAGE_VIEW_TYPE_1D, .format = layout.image.format});
  CHECK(descriptor.type == pm4::ImageType::d2);
  CHECK(descriptor.pitch == 127);
  CHECK(descriptor.data_format == pm4::gfx9::DataFormat::r8g8b8a8);
  CHECK(descriptor.number_format == pm4::gfx9::NumberFormat::srgb);
}

TEST_CASE("stencil has a plane of its own, whose tail starts where that of depth does") {
  const vk::ImageLayout layout =
      layout_of({.format = VK_FORMAT_D32_SFLOAT_S8_UINT, .extent = {128, 128, 1}, .levels = 8});
  REQUIRE(layout.plane_count == 2);
  CHECK(layout.planes[1].offset == 2 << 16);
  CHECK(layout.planes[0].levels[0].offset == 1 << 16);
  CHECK(layout.planes[1].levels[0].offset == 1 << 16);
  CHECK(layout.size == 4 << 16);
}

TEST_CASE("a view of compressed blocks reaches all of each level") {
  const vk::ImageLayout layout = layout_of({.format = VK_FORMAT_BC1_RGB_UNORM_BLOCK,
                                            .extent = {1030, 22, 1},
                                            .levels = 11,
                                            .layers = 2});
  for (uint32_t level = 0; level < layout.image.levels; ++level) {
    const ImageDescriptor descriptor = descriptor_of(
        {.layout = &layout, .format = vk::raw_format(8), .base_level = level, .base_layer = 1});
    const VkExtent3D texels = layout.image.level_extent(level);
    CHECK(std::max((descriptor.width + 1) >> descriptor.base_level, 1U) == (texels.width + 3) / 4);
    CHECK(std::max((descriptor.height + 1) >> descriptor.base_level, 1U) ==
          (texels.height + 3) / 4);
    const uint64_t address = descriptor.address * kSurfaceAddressUnit;
    CHECK(address / layout.planes[0].layer_pitch + descriptor.base_array == 1);
  }
}

TEST_CASE("a descriptor composes the view's swizzle with the order of the channels") {
  using enum vk::Swizzle;
  const vk::ImageLayout layout = layout_of({.format = VK_FORMAT_R5G6B5_UNORM_PACK16});
  const ImageDescriptor descriptor =
      descriptor_of({.layout = &layout, .format = layout.image.format, .swizzle = {r, a, b, zero}});
  CHECK(descriptor.format == TexelFormat::r5g6b5_unorm);
  CHECK(std::array{descriptor.x, descriptor.y, descriptor.z, descriptor.w} ==
        std::array{Swizzle::z, Swizzle::one, Swizzle::x, Swizzle::zero});
}

TEST_CASE("Vulkan's formats find the hardware's") {
  const auto find = [](VkFormat format) { return texel_format(vk::format_info(format)); };
  CHECK(find(VK_FORMAT_R32G32_SFLOAT) == TexelFormat::r32g32_float);
  CHECK(find(VK_FORMAT_R16_SFLOAT) == TexelFormat::r16_float);
  CHECK(find(VK_FORMAT_B8G8R8A8_SRGB) == TexelFormat::r8g8b8a8_srgb);
  CHECK(find(VK_FORMAT_A2B10G10R10_UINT_PACK32) == TexelFormat::r10g10b10a2_uint);
  CHECK(find(VK_FORMAT_E5B9G9R9_UFLOAT_PACK32) == TexelFormat::r9g9b9e5_float);
  CHECK(find(VK_FORMAT_BC1_RGB_SRGB_BLOCK) == TexelFormat::bc1_srgb);
  CHECK(find(VK_FORMAT_BC7_SRGB_BLOCK) == TexelFormat::bc7_srgb);
  CHECK(find(VK_FORMAT_R8G8B8_UNORM) == TexelFormat::invalid);
  CHECK(format_features(vk::format_info(VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK)).optimal == 0);
  CHECK(format_features(vk::format_info(VK_FORMAT_D24_UNORM_S8_UINT)).optimal == 0);
}

}  // namespace
}  // namespace scoria::amd
