// What drawing leaves to a generation's folder. Rendering goes straight to memory, without bins.
#pragma once

#include "adreno/driver/generation.h"
#include "adreno/lower/compile_graphics.h"
#include "vulkan/graphics_state.h"

namespace scoria::adreno {

struct GraphicsOps {
  // Switches off the stages and modes that no draw uses.
  Packets (*preamble)();
  Packets (*begin_rendering)(const vk::RenderTargets& targets);
  Packets (*set_color_target)(uint32_t index, const vk::ImageViewDescription& view);

  // The first also forgets the constants of both stages. Each loads those that come with its code.
  Packets (*bind_vertex_shader)(const Gpu& gpu, uint64_t address, const VertexConfig& config,
                                const PrivateMemory& memory);
  Packets (*bind_fragment_shader)(const Gpu& gpu, uint64_t address, const FragmentConfig& config,
                                  const PrivateMemory& memory);
  Packets (*connect_stages)(const GraphicsConfig& config);
  Packets (*set_bindless_bases)(uint32_t first, std::span<const uint64_t> addresses);

  Packets (*set_attributes)(const VertexConfig& config, const vk::VertexInput& input);
  Packets (*set_vertex_buffer)(uint32_t binding, const vk::VertexBuffer& buffer);
  Packets (*set_viewport)(const vk::GraphicsState& state, uint32_t index);
  // With what all viewports share, and the number of samples.
  Packets (*set_rasterizer)(const vk::GraphicsState& state);
  Packets (*set_depth_stencil)(const FragmentConfig& config, const vk::GraphicsState& state);
  Packets (*set_blending)(const FragmentConfig& config, const vk::GraphicsState& state);

  Packets (*draw)(const VertexConfig& config, const vk::GraphicsState& state, const vk::Draw& draw);
  // It is in memory when the command processor goes on.
  Packets (*write_sample_count)(uint64_t address);
};

extern const GraphicsOps kA6xxGraphicsOps;

inline const GraphicsOps& graphics_ops_for(const Gpu& gpu) {
  static constexpr const GraphicsOps* kByGeneration[] = {&kA6xxGraphicsOps};
  return *kByGeneration[static_cast<size_t>(gpu.generation)];
}

}  // namespace scoria::adreno
