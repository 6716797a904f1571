// Copies and clears of images.
#include <cstring>

#include "vulkan/images/probes.h"

namespace scoria::test {
namespace {

constexpr VkImageLayout kGeneral = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkImageAspectFlags kColor = VK_IMAGE_ASPECT_COLOR_BIT;
constexpr VkFormatFeatureFlags kTransfers =
    VK_FORMAT_FEATURE_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT;

struct Filled {
  Filled(const Device& device, const ImageInfo& info, uint64_t seed = 1)
      : image(device, info), host(info, seed) {
    host.upload(image);
  }

  Image image;
  HostImage host;
};

// Calls `visit` with each x, y and z of a box.
void for_each_in(VkExtent3D box, const auto& visit) {
  for (uint32_t i = 0; i < box.width * box.height * box.depth; i++) {
    visit(i % box.width, i / box.width % box.height, i / box.width / box.height);
  }
}

TEST_CASE_METHOD(ImageFixture, "an image gives back what was copied into it", "[transfer]") {
  const Shape& used = shape(GENERATE("1DArray", "2DArray", "3D"));
  if (!has_images()) return;
  for (VkFormat format :
       {VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8_SNORM, VK_FORMAT_R5G6B5_UNORM_PACK16,
        VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, VK_FORMAT_R16G16B16A16_SINT,
        VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_BC1_RGBA_UNORM_BLOCK, VK_FORMAT_BC7_UNORM_BLOCK,
        VK_FORMAT_ETC2_R8G8B8A8_SRGB_BLOCK}) {
    if (!supports(format, kTransfers) ||
        (test_format(format).layout.compressed() && used.name != "2DArray"))
      continue;
    INFO(used.name << " " << test_format(format).name);
    const Filled filled(device, used.info(format, 0));
    filled.host.check(filled.image);
  }
}

TEST_CASE_METHOD(ImageFixture, "an image of several tiles", "[transfer]") {
  if (!has_images()) return;
  const Filled filled(device,
                      {.format = VK_FORMAT_R32G32B32A32_UINT, .extent = {150, 70, 1}, .levels = 8});
  filled.host.check(filled.image);
}

TEST_CASE_METHOD(ImageFixture, "depth and stencil are copied apart", "[transfer]") {
  if (!has_images()) return;
  for (VkFormat format : {VK_FORMAT_D24_UNORM_S8_UINT, VK_FORMAT_D32_SFLOAT_S8_UINT}) {
    if (!supports(format, kTransfers)) continue;
    INFO(test_format(format).name);
    const Filled depth(device, shape("2DArray").info(format, VK_IMAGE_USAGE_SAMPLED_BIT));
    const HostImage stencil(depth.image.info(), 2, VK_IMAGE_ASPECT_STENCIL_BIT);
    stencil.upload(depth.image);
    depth.host.check(depth.image);
    depth.host.upload(depth.image);
    stencil.check(depth.image);
  }
}

TEST_CASE_METHOD(ImageFixture, "copying a box between an image and a buffer", "[transfer]") {
  const Shape& used = shape(GENERATE("2DArray", "3D"));
  const VkFormat format = GENERATE(VK_FORMAT_R8_UINT, VK_FORMAT_R16G16B16A16_UINT);
  if (!has_images()) return;
  INFO(used.name << " " << test_format(format).name);
  Filled filled(device, used.info(format, 0));
  const bool layered = used.is_array();
  const VkBufferImageCopy region{
      .bufferOffset = 24,
      .bufferRowLength = 7,
      .bufferImageHeight = 5,
      .imageSubresource = {kColor, 1, layered ? 1U : 0U, layered ? 2U : 1U},
      .imageOffset = {3, 2, layered ? 0 : 1},
      .imageExtent = {5, 3, layered ? 1U : 2U}};
  const size_t bytes = filled.host.format.bytes;
  const Words written = random_words(200, 5);
  Words expected(written.size(), kUntouched);
  for_each_in({5, 3, 2}, [&](uint32_t x, uint32_t y, uint32_t z) {
    const size_t offset = 24 + ((z * 5 + y) * 7 + x) * bytes;
    const std::byte* texel = reinterpret_cast<const std::byte*>(written.data()) + offset;
    std::memcpy(filled.host.block({1, x + 3, y + 2, z + 1}), texel, bytes);
    std::memcpy(reinterpret_cast<std::byte*>(expected.data()) + offset, texel, bytes);
  });
  filled.image.write(written, {region});
  filled.host.check(filled.image);
  check_words(filled.image.read(Words(written.size(), kUntouched), {region}), expected);
}

TEST_CASE_METHOD(ImageFixture, "copying a box between images", "[transfer]") {
  const auto [from_shape, from_format, to_shape, to_format] =
      GENERATE(table<std::string, VkFormat, std::string, VkFormat>({
          {"2DArray", VK_FORMAT_R8G8B8A8_SNORM, "2DArray", VK_FORMAT_R32_UINT},
          {"2DArray", VK_FORMAT_R16_UINT, "3D", VK_FORMAT_R8G8_UNORM},
          {"3D", VK_FORMAT_R8_UINT, "2DArray", VK_FORMAT_R8_UNORM},
          {"2DArray", VK_FORMAT_BC1_RGBA_UNORM_BLOCK, "3D", VK_FORMAT_R32G32_UINT},
          {"3D", VK_FORMAT_R32G32B32A32_UINT, "2DArray", VK_FORMAT_BC3_UNORM_BLOCK},
          {"2DArray", VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK, "2DArray", VK_FORMAT_R32G32_UINT},
      }));
  if (!has_images() || !supports(from_format, kTransfers) || !supports(to_format, kTransfers))
    return;
  INFO(test_format(from_format).name << " to " << test_format(to_format).name);
  Filled from(device, shape(from_shape).info(from_format, 0), 1);
  Filled to(device, shape(to_shape).info(to_format, 0), 2);

  // Three by two blocks, of the second and third layer or slice.
  const auto layers = [](const Filled& side) -> VkImageSubresourceLayers {
    return side.image.info().layers > 1 ? VkImageSubresourceLayers{kColor, 0, 1, 2}
                                        : VkImageSubresourceLayers{kColor, 0, 0, 1};
  };
  const auto offset = [](const Filled& side, int32_t x, int32_t y) -> VkOffset3D {
    return {x << side.host.format.block_log2(), y << side.host.format.block_log2(),
            side.image.info().layers > 1 ? 0 : 1};
  };
  const unsigned shift = from.host.format.block_log2();
  const VkImageCopy region{layers(from),
                           offset(from, 1, 0),
                           layers(to),
                           offset(to, 0, 1),
                           {3U << shift, 2U << shift, from_shape == to_shape ? 1U : 2U}};
  const Commands commands(device);
  vkCmdCopyImage(commands, from.image, kGeneral, to.image, kGeneral, 1, &region);
  commands.run();
  for_each_in({3, 2, 2}, [&](uint32_t x, uint32_t y, uint32_t z) {
    from.host.read({0, x + 1, y, z + 1}, to.host.block({0, x, y + 1, z + 1}));
  });
  to.host.check(to.image);
}

void check_clear(const Device& device, const Shape& used, VkFormat format) {
  Filled filled(device, used.info(format, 0));
  const sim::Format& layout = filled.host.format;
  const Texel color = layout.numeric() == sim::Numeric::sint ? Texel{~4U, 100, 7, 1}
                      : layout.integer()                     ? Texel{200, 9, 77, 2}
                                                             : float_texel(0.25, 1, 0.625, 0.875);
  VkClearColorValue value{};
  std::memcpy(&value, color.data(), sizeof value);
  const ViewInfo& part = used.part;
  const VkImageSubresourceRange range{kColor, part.first_level, part.levels, part.first_layer,
                                      part.layers};
  const Commands commands(device);
  vkCmdClearColorImage(commands, filled.image, kGeneral, &value, 1, &range);
  commands.run();
  filled.host.narrow(part);
  for (const TexelPlace& place : filled.host.places()) filled.host.store(place, color);
  filled.host.check(filled.image, layout.integer() ? 0 : 1);
}

TEST_CASE_METHOD(ImageFixture, "clearing every colour format", "[transfer]") {
  if (!has_images()) return;
  const Shape small = {"2D", VK_IMAGE_VIEW_TYPE_2D, {9, 6, 1}, 2, 1, {1, 1}};
  for (const TestFormat& format : test_formats()) {
    if (format.layout.compressed() || aspects_of(format.vulkan) != kColor ||
        !supports(format.vulkan, kTransfers))
      continue;
    INFO(format.name);
    check_clear(device, small, format.vulkan);
  }
}

TEST_CASE_METHOD(ImageFixture, "clearing some levels and layers", "[transfer]") {
  const Shape& used = shape(GENERATE("1DArray", "2DArray", "3D"));
  if (!has_images()) return;
  INFO(used.name);
  check_clear(device, used, VK_FORMAT_R8G8B8A8_UINT);
}

TEST_CASE_METHOD(ImageFixture, "the host sees a linear image where its layout says", "[transfer]") {
  if (!has_images()) return;
  Filled filled(device, {.extent = {37, 21, 1}, .usage = 0, .tiling = VK_IMAGE_TILING_LINEAR});
  const VkImageSubresource first{kColor};
  VkSubresourceLayout layout{};
  vkGetImageSubresourceLayout(device, filled.image, &first, &layout);
  HostImage next(filled.image.info(), 2);
  constexpr size_t kRowBytes = size_t{37} * 4;
  for (uint32_t y = 0; y < 21; y++) {
    std::byte* row = filled.image.mapping() + layout.offset + y * layout.rowPitch;
    CHECK(std::memcmp(row, filled.host.block({0, 0, y}), kRowBytes) == 0);
    std::memcpy(row, next.block({0, 0, y}), kRowBytes);
  }
  next.check(filled.image);
}

}  // namespace
}  // namespace scoria::test
