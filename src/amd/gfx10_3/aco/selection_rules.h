#pragma once

#include "amd/aco/isel/rules.h"
#include "amd/hw/pm4/pm4.h"

namespace scoria::amd::gfx10_3 {

constexpr pm4::BufferDescriptor kPlainWords = {.x = pm4::Swizzle::x,
                                               .y = pm4::Swizzle::y,
                                               .z = pm4::Swizzle::z,
                                               .w = pm4::Swizzle::w,
                                               .format = pm4::TexelFormat::r32_float,
                                               .resource_level = true,
                                               .out_of_bounds = pm4::OutOfBounds::raw};

constexpr aco::isel::SelectionRules kSelectionRules = {
    .raw_buffer_word = kPlainWords.pack().back(),
    .coherent_loads_need_dlc = true,
    .coherent_stores_need_glc = true,
};

}  // namespace scoria::amd::gfx10_3
