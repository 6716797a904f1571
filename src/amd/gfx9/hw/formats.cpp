#include "amd/gfx9/hw/formats.h"

namespace scoria::amd::gfx9 {
namespace {

using pm4::NumberType;
using pm4::TexelFormat;

constexpr uint32_t kSrgbNumber = 9;  // The others are as in NumberType.
constexpr uint32_t kFirstCompressedData = 35;

uint32_t number_code(NumberType number) {
  return number == NumberType::srgb ? kSrgbNumber : static_cast<uint32_t>(number);
}

// Each of BC1 to BC7 has two formats. BC6 calls its floats normalised.
SplitFormat split_compressed(TexelFormat format) {
  const uint32_t index =
      static_cast<uint32_t>(format) - static_cast<uint32_t>(TexelFormat::bc1_unorm);
  const bool has_sign = format >= TexelFormat::bc4_unorm && format < TexelFormat::bc7_unorm;
  const NumberType second = has_sign ? NumberType::snorm : NumberType::srgb;
  return {kFirstCompressedData + index / 2, number_code(index % 2 ? second : NumberType::unorm)};
}

// The colour block has the same numbers for those that it knows.
uint32_t data_code(ChannelSizes sizes) {
  if (sizes == ChannelSizes{32, 32, 32}) return 13;
  if (sizes == ChannelSizes{9, 9, 9}) return 34;
  if (sizes == ChannelSizes{4, 4}) return 57;
  return static_cast<uint32_t>(find_color_format(sizes));
}

}  // namespace

SplitFormat split_format(TexelFormat format) {
  if (format >= TexelFormat::bc1_unorm) return split_compressed(format);
  const PlainFormat plain = describe_format(format);
  return {data_code(plain.sizes), number_code(plain.number)};
}

}  // namespace scoria::amd::gfx9
