// GFX11 closed the gaps between the numbers of formats.
#pragma once

#include "amd/gfx11/hw/layouts.h"

namespace scoria::amd::pm4::gfx11 {

constexpr TexelFormat renumbered(pm4::TexelFormat format) {
  using Base = pm4::TexelFormat;
  // The first formats after each gap, from the last gap back.
  constexpr std::pair<Base, TexelFormat> kRuns[] = {
      {Base::bc1_unorm, TexelFormat::bc1_unorm},
      {Base::r9g9b9e5_float, TexelFormat::r9g9b9e5_float},
      {Base::r8_srgb, TexelFormat::r8_srgb},
      {Base::r10g10b10a2_unorm, TexelFormat::r10g10b10a2_unorm},
      {Base::r11g11b10_float, TexelFormat::r11g11b10_float}};
  auto number = static_cast<unsigned>(format);
  for (const auto& [before, now] : kRuns) {
    if (format < before) continue;
    number -= static_cast<unsigned>(before) - static_cast<unsigned>(now);
    break;
  }
  return static_cast<TexelFormat>(number);
}

}  // namespace scoria::amd::pm4::gfx11
