// The hardware's formats, by the sizes of their channels from the lowest bits up.
#pragma once

#include <array>
#include <cstdint>

#include "amd/hw/gpu.h"
#include "amd/hw/pm4/pm4.h"

namespace scoria::amd {

using ChannelSizes = std::array<uint8_t, 4>;  // 0 past the last.

// Each is `invalid` where the hardware has none.
pm4::TexelFormat find_texel_format(ChannelSizes sizes, pm4::NumberType number);
pm4::ColorFormat find_color_format(ChannelSizes sizes);

struct PlainFormat {
  ChannelSizes sizes = {};
  pm4::NumberType number = pm4::NumberType::unorm;
};

// The reverse of find_texel_format. It has no channels if it is compressed or invalid.
PlainFormat describe_format(pm4::TexelFormat format);

// TexelFormat has the numbers of GFX10.3. These are a generation's own.
struct FormatCodes {
  uint32_t (*in_image)(pm4::TexelFormat format);        // From a descriptor's lowest format bit on.
  uint32_t (*in_instruction)(pm4::TexelFormat format);  // Of a typed buffer instruction.
};

const FormatCodes& format_codes(Generation generation);

constexpr bool is_buffer_format(pm4::TexelFormat format) {
  return format != pm4::TexelFormat::invalid && format < pm4::TexelFormat::r8_srgb;
}

}  // namespace scoria::amd
