// The registers of the fixed-function stages, which GFX9 to GFX11 have in common. Each function is
// pure, and writes all the registers of its topic.
#pragma once

#include "amd/driver/generation.h"
#include "vulkan/graphics_state.h"

namespace scoria::amd {

// rasterizer.cpp
Packets topology_registers(const RegisterTraits& traits, const vk::InputAssembly& assembly);
Packets render_area_registers(VkRect2D area);
// With the guard band.
Packets viewport_registers(const vk::GraphicsState& state);
Packets scissor_registers(const vk::Viewports& viewports);
Packets rasterizer_registers(const RegisterTraits& traits, const vk::GraphicsState& state);
Packets multisample_registers(const RegisterTraits& traits, const vk::GraphicsState& state,
                              const PixelConfig& pixel);

// output_merger.cpp
Packets depth_stencil_registers(const vk::DepthStencil& tests);
Packets sample_count_registers(const RegisterTraits& traits, const vk::GraphicsState& state);
// With when the depth block tests, as blending bears on that.
Packets blend_registers(const RegisterTraits& traits, const vk::GraphicsState& state,
                        const PixelConfig& pixel);

}  // namespace scoria::amd
