// GFX11 drops some formats that Vulkan lacks, and closes the gaps in their numbers.
#pragma once

#include "amd/hw/formats.h"

namespace scoria::amd::gfx11 {

constexpr uint32_t format_code(pm4::TexelFormat format) {
  using enum pm4::TexelFormat;
  struct Run {
    pm4::TexelFormat first;
    uint32_t code;
  };
  constexpr Run kRuns[] = {{bc1_unorm, 109},
                           {r9g9b9e5_float, 67},
                           {r8_srgb, 64},
                           {r10g10b10a2_unorm, 36},
                           {r11g11b10_float, 30}};
  for (const Run& run : kRuns) {
    if (format >= run.first) {
      return run.code + static_cast<uint32_t>(format) - static_cast<uint32_t>(run.first);
    }
  }
  return static_cast<uint32_t>(format);
}

constexpr FormatCodes kFormatCodes = {.in_image = format_code, .in_instruction = format_code};

}  // namespace scoria::amd::gfx11
