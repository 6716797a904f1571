// Surfaces, formats and the descriptors of images.
#include "amd/driver/images.h"

#include "amd/driver/formats.h"
#include "amd/driver/generation.h"
#include "support/catch.h"

namespace scoria::amd {
namespace {

using pm4::ImageDescriptor;
using pm4::Swizzle;
using pm4::SwizzleMode;
using pm4::TexelFormat;

vk::ImageLayout layout_of(const vk::ImageDescription& image) {
  vk::ImageLayout layout = {.image = image};
  lay_out_image(layout);
  return layout;
}

ImageDescriptor descriptor_of(const vk::ImageViewDescription& view) {
  return ImageDescriptor::unpack(
      kGfx103Ops.image_descriptor(view, vk::ImageAccess::sampled).data());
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
    const Surface surface = lay_out_surface(row.shape);
    CHECK(surface.bytes == row.bytes);
    CHECK(surface.first_level_in_tail == row.first_level_in_tail);
    CHECK(surface.levels[0].offset == row.offset);
    CHECK(surface.levels[0].pitch == row.pitch);
  }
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
