// The hardware's formats, by the sizes of their channels from the lowest bits up.
#pragma once

#include <array>
#include <cstdint>

#include "amd/hw/pm4/pm4.h"

namespace scoria::amd {

using ChannelSizes = std::array<uint8_t, 4>;  // 0 past the last.

// Each is `invalid` where the hardware has none.
pm4::TexelFormat find_texel_format(ChannelSizes sizes, pm4::NumberType number);
pm4::ColorFormat find_color_format(ChannelSizes sizes);

constexpr bool is_buffer_format(pm4::TexelFormat format) {
  return format != pm4::TexelFormat::invalid && format < pm4::TexelFormat::r8_srgb;
}

}  // namespace scoria::amd
