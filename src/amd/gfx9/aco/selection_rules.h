#pragma once

#include "amd/aco/isel/rules.h"
#include "amd/gfx9/hw/layouts.h"

namespace scoria::amd::gfx9 {

constexpr pm4::gfx9::BufferDescriptor kPlainWords = {
    .x = pm4::Swizzle::x,
    .y = pm4::Swizzle::y,
    .z = pm4::Swizzle::z,
    .w = pm4::Swizzle::w,
    .number_format = pm4::gfx9::NumberFormat::floating,
    .data_format = pm4::gfx9::DataFormat::r32};

constexpr aco::isel::SelectionRules kSelectionRules = {
    .raw_buffer_word = kPlainWords.pack().back(),
    .coherent_stores_need_glc = true,
    .pixels_need_export = true,
};

}  // namespace scoria::amd::gfx9
