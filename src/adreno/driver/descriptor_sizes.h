#pragma once

#include "adreno/lower/compile.h"
#include "vulkan/set_placement.h"

namespace scoria::adreno {

constexpr vk::DescriptorSizes kDescriptorSizes = {
    .uniform_buffer = kDescriptorBytes,
    .storage_buffer = kStorageBufferSlots * kDescriptorBytes,
    .texel_buffer = kDescriptorBytes,
    .image = kDescriptorBytes,
    .sampler = kDescriptorBytes,
    .buffer_alignment = 64};

}  // namespace scoria::adreno
