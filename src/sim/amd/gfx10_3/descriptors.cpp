#include "sim/amd/descriptors.h"

namespace scoria::sim::amd::gfx10_3 {

const DescriptorReader kDescriptorReader = {
    .buffer = [](const uint32_t* words,
                 bool /*indexed*/) { return BufferResource{pm4::BufferDescriptor::unpack(words)}; },
    .image =
        [](const uint32_t* words) { return ImageResource{pm4::ImageDescriptor::unpack(words)}; },
    .sampler = pm4::SamplerDescriptor::unpack,
    .instruction_format = [](uint32_t number) { return static_cast<pm4::TexelFormat>(number); }};

}  // namespace scoria::sim::amd::gfx10_3
