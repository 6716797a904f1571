// A one-subpass render pass with a depth buffer and the attachments a fragment shader uses.
// They are colours, inputs and then depth, and begin and end in the general layout.
#pragma once

#include "reflect.h"
#include "vulkan_util.h"

namespace scoria::pipestat {

constexpr VkFormat kDepthFormat = VK_FORMAT_D16_UNORM;

VkFormat attachment_format(NumericKind kind);

// Includes the locations below the highest one that the shader leaves unused.
uint32_t color_attachment_count(const Reflection& fragment);

OwnedRenderPass create_render_pass(VkDevice device, const Reflection& vertex,
                                   const Reflection& fragment);

}  // namespace scoria::pipestat
