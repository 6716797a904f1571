// What the driver leaves to a generation's folder.
#pragma once

#include <array>
#include <cstdint>

#include "amd/driver/cache_actions.h"
#include "amd/driver/packets.h"
#include "amd/lower/compile.h"
#include "amd/winsys/amdgpu_info.h"

namespace scoria::amd {

using BufferDescriptorWords = std::array<uint32_t, kBufferDescriptorBytes / sizeof(uint32_t)>;
using ImageDescriptorWords = std::array<uint32_t, kImageDescriptorBytes / sizeof(uint32_t)>;
using SamplerDescriptorWords = std::array<uint32_t, kSamplerDescriptorBytes / sizeof(uint32_t)>;

// The config of a graphics pipeline's binary, which starts with the vertex shader.
struct GraphicsConfig {
  ShaderConfig vertex;
  ShaderConfig fragment;
  uint32_t fragment_offset = 0;  // In bytes.
};

struct GenerationOps {
  BufferDescriptorWords (*buffer_descriptor)(vk::BufferRange range);
  BufferDescriptorWords (*texel_buffer_descriptor)(const vk::TexelBufferDescription& view);
  ImageDescriptorWords (*image_descriptor)(const vk::ImageViewDescription& view,
                                           vk::ImageAccess access);
  SamplerDescriptorWords (*sampler_descriptor)(const vk::SamplerDescription& sampler);
  BufferDescriptorWords (*attribute_descriptor)(const vk::VertexInput::Attribute& attribute,
                                                const vk::VertexBuffer& buffer);

  // The registers that no command buffer sets.
  Packets (*initial_state)(const DeviceInfo& info);
  // To wait for the render targets, it uses the word at `fence`.
  Packets (*flush)(const CacheActions& actions, uint64_t fence);
  // All that a dispatch needs of its shader, apart from scratch and user SGPRs.
  Packets (*bind_compute_shader)(const DeviceInfo& info, uint64_t address,
                                 const ShaderConfig& config);
  uint32_t max_dma_bytes;  // In one packet.

  // What a graphics ring needs before initial_state.
  Packets (*initial_graphics_state)();
  Packets (*bind_vertex_shader)(uint64_t address, const ShaderConfig& config);
  Packets (*bind_pixel_shader)(uint64_t address, const ShaderConfig& config);
  Packets (*bind_color_target)(uint32_t index, const vk::ImageViewDescription& view);
  Packets (*bind_depth_target)(const vk::ImageViewDescription& view);
  uint32_t vertex_user_data;  // The address of the vertex shader's first user SGPR.
};

extern const GenerationOps kGfx103Ops;

inline const GenerationOps& ops_for(const Gpu& gpu) {
  static constexpr const GenerationOps* kByGeneration[] = {&kGfx103Ops};
  return *kByGeneration[static_cast<size_t>(gpu.generation)];
}

}  // namespace scoria::amd
