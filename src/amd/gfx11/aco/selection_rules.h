#pragma once

#include "amd/aco/isel/rules.h"
#include "amd/gfx11/hw/layouts.h"

namespace scoria::amd::gfx11 {

constexpr pm4::gfx11::BufferDescriptor kPlainWords = {.x = pm4::Swizzle::x,
                                                      .y = pm4::Swizzle::y,
                                                      .z = pm4::Swizzle::z,
                                                      .w = pm4::Swizzle::w,
                                                      .format = pm4::gfx11::TexelFormat::r32_float,
                                                      .out_of_bounds = pm4::OutOfBounds::raw};

constexpr aco::isel::SelectionRules kSelectionRules = {
    .raw_buffer_word = kPlainWords.pack().back(),
};

}  // namespace scoria::amd::gfx11
