#include "vulkan/images/formats.h"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>
#include <stdexcept>

namespace scoria::test {
namespace {

using namespace sim;
using enum Numeric;

constexpr std::array<uint8_t, 4> kBgra = {2, 1, 0, 3};
constexpr Format kDepth24 = {.channels = {{{0, 24, unorm}}}, .bytes = 4};

#define ROW(name, ...) \
  { #name, VK_FORMAT_##name, __VA_ARGS__ }
#define STORAGE(name, layout, storage) ROW(name, layout, spv::ImageFormat##storage)

constexpr TestFormat kFormats[] = {
    STORAGE(R8_UNORM, plain_format(unorm, 8), R8),
    STORAGE(R8_SNORM, plain_format(snorm, 8), R8Snorm),
    STORAGE(R8_UINT, plain_format(uint, 8), R8ui),
    STORAGE(R8_SINT, plain_format(sint, 8), R8i),
    STORAGE(R8G8_UNORM, plain_format(unorm, 8, 8), Rg8),
    STORAGE(R8G8_SNORM, plain_format(snorm, 8, 8), Rg8Snorm),
    STORAGE(R8G8_UINT, plain_format(uint, 8, 8), Rg8ui),
    STORAGE(R8G8_SINT, plain_format(sint, 8, 8), Rg8i),
    STORAGE(R8G8B8A8_UNORM, plain_format(unorm, 8, 8, 8, 8), Rgba8),
    STORAGE(R8G8B8A8_SNORM, plain_format(snorm, 8, 8, 8, 8), Rgba8Snorm),
    STORAGE(R8G8B8A8_UINT, plain_format(uint, 8, 8, 8, 8), Rgba8ui),
    STORAGE(R8G8B8A8_SINT, plain_format(sint, 8, 8, 8, 8), Rgba8i),
    STORAGE(R16_UNORM, plain_format(unorm, 16), R16),
    STORAGE(R16_SNORM, plain_format(snorm, 16), R16Snorm),
    STORAGE(R16_UINT, plain_format(uint, 16), R16ui),
    STORAGE(R16_SINT, plain_format(sint, 16), R16i),
    STORAGE(R16_SFLOAT, plain_format(floating, 16), R16f),
    STORAGE(R16G16_UNORM, plain_format(unorm, 16, 16), Rg16),
    STORAGE(R16G16_SNORM, plain_format(snorm, 16, 16), Rg16Snorm),
    STORAGE(R16G16_UINT, plain_format(uint, 16, 16), Rg16ui),
    STORAGE(R16G16_SINT, plain_format(sint, 16, 16), Rg16i),
    STORAGE(R16G16_SFLOAT, plain_format(floating, 16, 16), Rg16f),
    STORAGE(R16G16B16A16_UNORM, plain_format(unorm, 16, 16, 16, 16), Rgba16),
    STORAGE(R16G16B16A16_SNORM, plain_format(snorm, 16, 16, 16, 16), Rgba16Snorm),
    STORAGE(R16G16B16A16_UINT, plain_format(uint, 16, 16, 16, 16), Rgba16ui),
    STORAGE(R16G16B16A16_SINT, plain_format(sint, 16, 16, 16, 16), Rgba16i),
    STORAGE(R16G16B16A16_SFLOAT, plain_format(floating, 16, 16, 16, 16), Rgba16f),
    STORAGE(R32_UINT, plain_format(uint, 32), R32ui),
    STORAGE(R32_SINT, plain_format(sint, 32), R32i),
    STORAGE(R32_SFLOAT, plain_format(floating, 32), R32f),
    STORAGE(R32G32_UINT, plain_format(uint, 32, 32), Rg32ui),
    STORAGE(R32G32_SINT, plain_format(sint, 32, 32), Rg32i),
    STORAGE(R32G32_SFLOAT, plain_format(floating, 32, 32), Rg32f),
    STORAGE(R32G32B32A32_UINT, plain_format(uint, 32, 32, 32, 32), Rgba32ui),
    STORAGE(R32G32B32A32_SINT, plain_format(sint, 32, 32, 32, 32), Rgba32i),
    STORAGE(R32G32B32A32_SFLOAT, plain_format(floating, 32, 32, 32, 32), Rgba32f),
    STORAGE(A2B10G10R10_UNORM_PACK32, plain_format(unorm, 10, 10, 10, 2), Rgb10A2),
    STORAGE(A2B10G10R10_UINT_PACK32, plain_format(uint, 10, 10, 10, 2), Rgb10a2ui),
    STORAGE(B10G11R11_UFLOAT_PACK32, plain_format(floating, 11, 11, 10), R11fG11fB10f),
    ROW(R8G8B8A8_SRGB, plain_format(srgb, 8, 8, 8, 8)),
    ROW(B8G8R8A8_UNORM, reordered(plain_format(unorm, 8, 8, 8, 8), kBgra)),
    ROW(B8G8R8A8_SRGB, reordered(plain_format(srgb, 8, 8, 8, 8), kBgra)),
    ROW(A8B8G8R8_SNORM_PACK32, plain_format(snorm, 8, 8, 8, 8)),
    ROW(A2R10G10B10_UNORM_PACK32, reordered(plain_format(unorm, 10, 10, 10, 2), kBgra)),
    ROW(R5G6B5_UNORM_PACK16, reordered(plain_format(unorm, 5, 6, 5), kBgra)),
    ROW(B5G6R5_UNORM_PACK16, plain_format(unorm, 5, 6, 5)),
    ROW(A1R5G5B5_UNORM_PACK16, reordered(plain_format(unorm, 5, 5, 5, 1), kBgra)),
    ROW(B4G4R4A4_UNORM_PACK16, reordered(plain_format(unorm, 4, 4, 4, 4), {1, 2, 3, 0})),
    ROW(R4G4B4A4_UNORM_PACK16, reordered(plain_format(unorm, 4, 4, 4, 4), {3, 2, 1, 0})),
    ROW(E5B9G9R9_UFLOAT_PACK32, shared_exponent_format()),
    ROW(D16_UNORM, plain_format(unorm, 16)),
    ROW(X8_D24_UNORM_PACK32, kDepth24),
    ROW(D32_SFLOAT, plain_format(floating, 32)),
    ROW(D24_UNORM_S8_UINT, kDepth24),
    ROW(D32_SFLOAT_S8_UINT, plain_format(floating, 32)),
    ROW(S8_UINT, plain_format(uint, 8)),
    ROW(BC1_RGBA_UNORM_BLOCK, block_format(Codec::bc1, unorm)),
    ROW(BC1_RGBA_SRGB_BLOCK, block_format(Codec::bc1, srgb)),
    ROW(BC2_UNORM_BLOCK, block_format(Codec::bc2, unorm)),
    ROW(BC3_UNORM_BLOCK, block_format(Codec::bc3, unorm)),
    ROW(BC4_UNORM_BLOCK, block_format(Codec::bc4, unorm)),
    ROW(BC4_SNORM_BLOCK, block_format(Codec::bc4, snorm)),
    ROW(BC5_UNORM_BLOCK, block_format(Codec::bc5, unorm)),
    ROW(BC5_SNORM_BLOCK, block_format(Codec::bc5, snorm)),
    ROW(BC6H_UFLOAT_BLOCK, block_format(Codec::bc6h_unsigned, floating)),
    ROW(BC6H_SFLOAT_BLOCK, block_format(Codec::bc6h_signed, floating)),
    ROW(BC7_UNORM_BLOCK, block_format(Codec::bc7, unorm)),
    ROW(BC7_SRGB_BLOCK, block_format(Codec::bc7, srgb)),
    ROW(ETC2_R8G8B8_UNORM_BLOCK, block_format(Codec::etc2_rgb, unorm)),
    ROW(ETC2_R8G8B8A1_UNORM_BLOCK, block_format(Codec::etc2_rgb_a1, unorm)),
    ROW(ETC2_R8G8B8A8_SRGB_BLOCK, block_format(Codec::etc2_rgba, srgb)),
    ROW(EAC_R11_UNORM_BLOCK, block_format(Codec::eac_r, unorm)),
    ROW(EAC_R11_SNORM_BLOCK, block_format(Codec::eac_r, snorm)),
    ROW(EAC_R11G11_UNORM_BLOCK, block_format(Codec::eac_rg, unorm)),
};

}  // namespace

std::span<const TestFormat> test_formats() { return kFormats; }

const TestFormat& test_format(VkFormat format) {
  const auto* row = std::find_if(std::begin(kFormats), std::end(kFormats),
                                 [&](const TestFormat& each) { return each.vulkan == format; });
  if (row == std::end(kFormats)) throw std::logic_error("the tests do not know this format");
  return *row;
}

}  // namespace scoria::test
