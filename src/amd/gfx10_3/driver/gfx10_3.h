// The members of kGfx103Ops that have files of their own. GenerationOps says what each does.
#pragma once

#include <algorithm>

#include "amd/driver/generation.h"

namespace scoria::amd::gfx10_3 {

// descriptors.cpp
BufferDescriptorWords buffer_descriptor(vk::BufferRange range);
BufferDescriptorWords texel_buffer_descriptor(const vk::TexelBufferDescription& view);
ImageDescriptorWords image_descriptor(const vk::ImageViewDescription& view, vk::ImageAccess access);
SamplerDescriptorWords sampler_descriptor(const vk::SamplerDescription& sampler);
BufferDescriptorWords attribute_descriptor(const vk::VertexInput::Attribute& attribute,
                                           const vk::VertexBuffer& buffer);

// graphics.cpp
Packets initial_graphics_state();
Packets bind_vertex_shader(uint64_t address, const ShaderConfig& config);
Packets bind_pixel_shader(uint64_t address, const ShaderConfig& config);

// render_targets.cpp
Packets bind_color_target(uint32_t index, const vk::ImageViewDescription& view);
Packets bind_depth_target(const vk::ImageViewDescription& view);

// The field of that name in a shader's RSRC1.
inline uint32_t encoded_vgprs(const ShaderConfig& config) {
  return (std::max(config.vgprs, 1U) - 1) / pm4::vgpr_granule(config.wave_size);
}

}  // namespace scoria::amd::gfx10_3
