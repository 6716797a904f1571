// The registers of the fixed-function stages, which GFX9 to GFX11 have in common. Each function is
// pure, and writes all the registers of its topic.
#pragma once

#include "amd/driver/packets.h"
#include "amd/lower/compile.h"
#include "vulkan/graphics_state.h"

namespace scoria::amd {

// rasterizer.cpp
Packets topology_registers(const vk::InputAssembly& assembly);
Packets render_area_registers(VkRect2D area);
// With the scissor and the guard band.
Packets viewport_registers(const vk::GraphicsState& state);
Packets rasterizer_registers(const vk::GraphicsState& state);
Packets multisample_registers(const vk::GraphicsState& state, const PixelConfig& pixel);

// output_merger.cpp
Packets depth_stencil_registers(const vk::DepthStencil& tests);
Packets sample_count_registers(const vk::GraphicsState& state);
Packets blend_registers(const vk::GraphicsState& state, const PixelConfig& pixel);

}  // namespace scoria::amd
