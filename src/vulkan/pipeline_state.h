// Reads the fixed-function state of a graphics pipeline, for the driver and for offline compiles.
#pragma once

#include "vulkan/static_state.h"

namespace scoria::vk {

struct PipelineState {
  // It follows no handle, so the caller says what the render pass or the chain holds.
  PipelineState(const VkGraphicsPipelineCreateInfo& info, const TargetFormats& formats,
                uint32_t view_mask);

  StaticState state;
  GraphicsKey key;
  bool rasterizes = true;  // It may, at least.
};

// The parts of the key that follow from state which is never dynamic.
GraphicsKey key_for(const GraphicsState& state);
// Turns off what has no effect, as graphics_state.h promises.
void simplify(GraphicsState& state);

}  // namespace scoria::vk
