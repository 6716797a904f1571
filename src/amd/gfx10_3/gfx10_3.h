// The members of kGfx103Ops that have files of their own. GenerationOps says what each does.
#pragma once

#include "amd/driver/generation.h"

namespace scoria::amd::gfx10_3 {

// descriptors.cpp
BufferDescriptorWords buffer_descriptor(vk::BufferRange range);
BufferDescriptorWords texel_buffer_descriptor(const vk::TexelBufferDescription& view);
ImageDescriptorWords image_descriptor(const vk::ImageViewDescription& view, vk::ImageAccess access);
SamplerDescriptorWords sampler_descriptor(const vk::SamplerDescription& sampler);

}  // namespace scoria::amd::gfx10_3
