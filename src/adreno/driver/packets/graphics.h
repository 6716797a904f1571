// The packets of drawing, as pure functions. Rendering goes straight to memory, without bins.
#pragma once

#include "adreno/driver/packets/packets.h"
#include "adreno/lower/compile_graphics.h"
#include "vulkan/graphics_state.h"

namespace scoria::adreno::packets {

constexpr uint32_t kCacheLineSize = 2;  // As RB_RENDER_CNTL and GRAS_SC_CNTL encode it.

constexpr uint32_t float_word(float value) { return std::bit_cast<uint32_t>(value); }

// draws.cpp
// Switches off the stages and modes that no draw uses.
std::array<Packets, 2> graphics_preamble(const Gpu& gpu);
Packets set_attributes(const VertexConfig& config, const vk::VertexInput& input);
Packets set_vertex_buffer(uint32_t binding, const vk::VertexBuffer& buffer);
// What VertexConfig::draw_parameters holds in a direct draw.
std::array<uint32_t, 4> draw_parameters(const vk::Draw& draw);
Packets draw(const Gpu& gpu, const VertexConfig& config, const vk::GraphicsState& state,
             const vk::Draw& draw);

// stages.cpp
// The first also forgets the constants of both stages. Each loads those that come with its code.
Packets bind_vertex_shader(const Gpu& gpu, uint64_t address, const VertexConfig& config,
                           const PrivateMemory& memory);
Packets bind_fragment_shader(const Gpu& gpu, uint64_t address, const FragmentConfig& config,
                             const PrivateMemory& memory);
Packets connect_stages(const GraphicsConfig& config);

// raster.cpp
// The two corners of a scissor, cut to what its registers hold.
std::array<uint32_t, 2> corners_of(const VkRect2D& area);
bool clamps_depth(const Gpu& gpu, const vk::GraphicsState& state);
Packets set_viewport(const Gpu& gpu, const vk::GraphicsState& state, uint32_t index);
// With what all viewports share, and the number of samples.
Packets set_rasterizer(const Gpu& gpu, const vk::GraphicsState& state);

// targets.cpp
Packets begin_rendering(const Gpu& gpu, const vk::RenderTargets& targets);
Packets set_color_target(uint32_t index, const vk::ImageViewDescription& view);
Packets set_depth_stencil(const Gpu& gpu, const FragmentConfig& config,
                          const vk::GraphicsState& state);
Packets set_blending(const FragmentConfig& config, const vk::GraphicsState& state);

}  // namespace scoria::adreno::packets
