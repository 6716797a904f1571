#pragma once

#include "amd/lower/compile.h"
#include "vulkan/set_placement.h"

namespace scoria::amd {

constexpr vk::DescriptorSizes kDescriptorSizes = {.uniform_buffer = kBufferDescriptorBytes,
                                                  .storage_buffer = kBufferDescriptorBytes,
                                                  .texel_buffer = kBufferDescriptorBytes,
                                                  .image = kImageDescriptorBytes,
                                                  .sampler = kSamplerDescriptorBytes,
                                                  .buffer_alignment = 16};

}  // namespace scoria::amd
