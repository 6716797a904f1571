// The parts of kA6xxGraphicsOps, by file.
#pragma once

#include "adreno/a6xx/driver/a6xx.h"
#include "adreno/driver/graphics_ops.h"

namespace scoria::adreno::a6xx {

constexpr uint32_t float_word(float value) { return std::bit_cast<uint32_t>(value); }

// stages.cpp
Packets bind_vertex_shader(const Gpu& gpu, uint64_t address, const VertexConfig& config,
                           const PrivateMemory& memory);
Packets bind_fragment_shader(const Gpu& gpu, uint64_t address, const FragmentConfig& config,
                             const PrivateMemory& memory);
Packets connect_stages(const GraphicsConfig& config);
Packets set_graphics_bases(uint32_t first, std::span<const uint64_t> addresses);

// raster.cpp
// The two corners of a scissor, cut to what its registers hold.
std::array<uint32_t, 2> corners_of(const VkRect2D& area);
Packets set_viewport(const vk::GraphicsState& state, uint32_t index);
Packets set_rasterizer(const vk::GraphicsState& state);

// targets.cpp
Packets begin_rendering(const vk::RenderTargets& targets);
Packets set_color_target(uint32_t index, const vk::ImageViewDescription& view);
Packets set_depth_stencil(const FragmentConfig& config, const vk::GraphicsState& state);
Packets set_blending(const FragmentConfig& config, const vk::GraphicsState& state);

}  // namespace scoria::adreno::a6xx
