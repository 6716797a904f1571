// Clears, blits, resolves and copies that are draws, and so need a graphics queue. Those outside a
// render pass order themselves against all other commands, as the application's barriers name
// other stages.
#pragma once

#include "vulkan/meta/copy.h"

namespace scoria::vk::meta {

// In the current layer. `attachment` is as RenderingInfo orders them. One that is absent is
// skipped.
void clear_attachment(CommandBuffer& commands, size_t attachment, VkImageAspectFlags aspects,
                      const VkClearValue& value, const VkRect2D& rect);

// Averages colours. Of integers, depth and stencil it takes sample 0.
void resolve(CommandBuffer& commands, VkImageAspectFlags aspects, const Surface& source,
             const Surface& destination, VkExtent3D extent);

// Two corners in a view of a whole level, either of which may come first. Z counts layers too.
struct Box {
  ImageViewDescription view;
  std::array<std::array<int32_t, 3>, 2> corners;
};

void blit(CommandBuffer& commands, const Box& source, const Box& destination, VkFilter filter);

// As copy() and fill(), for a multisampled destination that shaders cannot store to.
void copy_by_drawing(CommandBuffer& commands, const Surface& source, const Surface& destination,
                     VkExtent3D extent);
void fill_by_drawing(CommandBuffer& commands, const Surface& destination, VkExtent3D extent,
                     const VkClearValue& value);

}  // namespace scoria::vk::meta
