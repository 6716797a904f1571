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

struct GenerationOps {
  BufferDescriptorWords (*buffer_descriptor)(vk::BufferRange range);
  BufferDescriptorWords (*texel_buffer_descriptor)(const vk::TexelBufferDescription& view);
  ImageDescriptorWords (*image_descriptor)(const vk::ImageViewDescription& view,
                                           vk::ImageAccess access);
  SamplerDescriptorWords (*sampler_descriptor)(const vk::SamplerDescription& sampler);
  // The registers that no command buffer sets.
  Packets (*initial_state)(const DeviceInfo& info);
  Packets (*flush)(const CacheActions& actions);
  // All that a dispatch needs of its shader, apart from scratch and user SGPRs.
  Packets (*bind_compute_shader)(const DeviceInfo& info, uint64_t address,
                                 const ShaderConfig& config);
  uint32_t max_dma_bytes;  // In one packet.
};

extern const GenerationOps kGfx103Ops;

inline const GenerationOps& ops_for(const Gpu& gpu) {
  static constexpr const GenerationOps* kByGeneration[] = {&kGfx103Ops};
  return *kByGeneration[static_cast<size_t>(gpu.generation)];
}

}  // namespace scoria::amd
