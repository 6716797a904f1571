// GFX9 names a format by two numbers: the sizes of its channels, and what their bits mean.
#pragma once

#include "amd/hw/formats.h"

namespace scoria::amd::gfx9 {

struct SplitFormat {
  uint32_t data = 0;
  uint32_t number = 0;
};

SplitFormat split_format(pm4::TexelFormat format);

constexpr FormatCodes kFormatCodes = {.in_image =
                                          [](pm4::TexelFormat format) {
                                            const SplitFormat split = split_format(format);
                                            return split.data | split.number << 6;
                                          },
                                      .in_instruction =
                                          [](pm4::TexelFormat format) {
                                            const SplitFormat split = split_format(format);
                                            return split.data | split.number << 4;
                                          }};

}  // namespace scoria::amd::gfx9
