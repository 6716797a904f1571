#include "amd/hw/formats.h"

#include <algorithm>
#include <bit>

#include "amd/gfx11/hw/formats.h"
#include "amd/gfx9/hw/formats.h"

namespace scoria::amd {
namespace {

using pm4::ColorFormat;
using pm4::NumberType;
using pm4::TexelFormat;

constexpr unsigned bit(NumberType number) { return 1U << static_cast<unsigned>(number); }

constexpr unsigned kUnorm = bit(NumberType::unorm);
constexpr unsigned kFloat = bit(NumberType::floating);
constexpr unsigned kIntegers = bit(NumberType::uint) | bit(NumberType::sint);
constexpr unsigned kFixed = kUnorm | bit(NumberType::snorm) | bit(NumberType::uscaled) |
                            bit(NumberType::sscaled) | kIntegers;

// The formats of one layout are numbered in the order of NumberType, but for sRGB.
struct Layout {
  ChannelSizes sizes;
  unsigned numbers = 0;
  TexelFormat first = TexelFormat::invalid;
  ColorFormat color = ColorFormat::invalid;
  TexelFormat srgb = TexelFormat::invalid;
};

constexpr Layout kLayouts[] = {
    {{8}, kFixed, TexelFormat::r8_unorm, ColorFormat::r8, TexelFormat::r8_srgb},
    {{8, 8}, kFixed, TexelFormat::r8g8_unorm, ColorFormat::r8g8, TexelFormat::r8g8_srgb},
    {{8, 8, 8, 8},
     kFixed,
     TexelFormat::r8g8b8a8_unorm,
     ColorFormat::r8g8b8a8,
     TexelFormat::r8g8b8a8_srgb},
    {{16}, kFixed | kFloat, TexelFormat::r16_unorm, ColorFormat::r16},
    {{16, 16}, kFixed | kFloat, TexelFormat::r16g16_unorm, ColorFormat::r16g16},
    {{16, 16, 16, 16}, kFixed | kFloat, TexelFormat::r16g16b16a16_unorm, ColorFormat::r16g16b16a16},
    {{32}, kIntegers | kFloat, TexelFormat::r32_uint, ColorFormat::r32},
    {{32, 32}, kIntegers | kFloat, TexelFormat::r32g32_uint, ColorFormat::r32g32},
    {{32, 32, 32}, kIntegers | kFloat, TexelFormat::r32g32b32_uint},
    {{32, 32, 32, 32},
     kIntegers | kFloat,
     TexelFormat::r32g32b32a32_uint,
     ColorFormat::r32g32b32a32},
    {{10, 10, 10, 2}, kFixed, TexelFormat::r10g10b10a2_unorm, ColorFormat::r10g10b10a2},
    {{11, 11, 10}, kFloat, TexelFormat::r11g11b10_float, ColorFormat::r11g11b10},
    {{9, 9, 9}, kFloat, TexelFormat::r9g9b9e5_float},
    {{5, 6, 5}, kUnorm, TexelFormat::r5g6b5_unorm, ColorFormat::r5g6b5},
    {{5, 5, 5, 1}, kUnorm, TexelFormat::r5g5b5a1_unorm, ColorFormat::r5g5b5a1},
    {{1, 5, 5, 5}, kUnorm, TexelFormat::r1g5b5a5_unorm, ColorFormat::r1g5b5a5},
    {{4, 4, 4, 4}, kUnorm, TexelFormat::r4g4b4a4_unorm, ColorFormat::r4g4b4a4},
    {{4, 4}, kUnorm, TexelFormat::r4g4_unorm},
};

Layout find_layout(ChannelSizes sizes) {
  const Layout* found = std::find_if(std::begin(kLayouts), std::end(kLayouts),
                                     [&](const Layout& layout) { return layout.sizes == sizes; });
  return found == std::end(kLayouts) ? Layout{} : *found;
}

uint32_t own_number(TexelFormat format) { return static_cast<uint32_t>(format); }

constexpr FormatCodes kFormatCodes[kGenerationCount] = {
    {own_number, own_number}, gfx9::kFormatCodes, gfx11::kFormatCodes};

}  // namespace

TexelFormat find_texel_format(ChannelSizes sizes, NumberType number) {
  const Layout layout = find_layout(sizes);
  if (number == NumberType::srgb) return layout.srgb;
  if (!(layout.numbers & bit(number))) return TexelFormat::invalid;
  const int earlier = std::popcount(layout.numbers & (bit(number) - 1));
  return static_cast<TexelFormat>(static_cast<int>(layout.first) + earlier);
}

ColorFormat find_color_format(ChannelSizes sizes) { return find_layout(sizes).color; }

PlainFormat describe_format(TexelFormat format) {
  if (format == TexelFormat::invalid) return {};
  for (const Layout& layout : kLayouts) {
    if (format == layout.srgb) return {layout.sizes, NumberType::srgb};
    int earlier = static_cast<int>(format) - static_cast<int>(layout.first);
    if (earlier < 0 || earlier >= std::popcount(layout.numbers)) continue;
    unsigned numbers = layout.numbers;
    while (earlier-- > 0) numbers &= numbers - 1;
    return {layout.sizes, static_cast<NumberType>(std::countr_zero(numbers))};
  }
  return {};
}

const FormatCodes& format_codes(Generation generation) {
  return kFormatCodes[static_cast<size_t>(generation)];
}

}  // namespace scoria::amd
