// The descriptors of buffers, images and samplers. They are worked out in the terms of GFX10.3, and
// each generation packs those in its own way.
#pragma once

#include "amd/driver/generation.h"

namespace scoria::amd {

BufferDescriptorWords buffer_descriptor(const GenerationOps& ops, vk::BufferRange range);
BufferDescriptorWords texel_buffer_descriptor(const GenerationOps& ops,
                                              const vk::TexelBufferDescription& view);
BufferDescriptorWords attribute_descriptor(const GenerationOps& ops,
                                           const vk::VertexInput::Attribute& attribute,
                                           const vk::VertexBuffer& buffer);
ImageDescriptorWords image_descriptor(const GenerationOps& ops,
                                      const vk::ImageViewDescription& view, vk::ImageAccess access);
SamplerDescriptorWords sampler_descriptor(const GenerationOps& ops,
                                          const vk::SamplerDescription& sampler);

}  // namespace scoria::amd
