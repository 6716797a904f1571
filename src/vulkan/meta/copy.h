// Copies and fills of blocks, whatever their format. Extents count blocks, and z counts the layers
// of an array as it does the slices of a volume.
#pragma once

#include "vulkan/command_buffer.h"
#include "vulkan/meta/copy_shader.h"

namespace scoria::vk::meta {

// Where a region starts, in one plane of an image or in a buffer.
struct Surface {
  ImageViewDescription view;  // Of a whole level. Without a layout for a buffer.
  std::array<uint32_t, 3> offset = {};

  uint64_t address = 0;  // These are a buffer's.
  uint32_t block_bytes = 0;
  uint32_t row_pitch = 0;  // In blocks.
  uint64_t slice_pitch = 0;

  bool is_buffer() const { return !view.layout; }
};

// Returns false unless the vendor's blitter takes it, which averages the samples of the source.
bool copy_by_blitter(CommandBuffer& commands, const Surface& source, const Surface& destination,
                     VkExtent3D extent, VkFormat format);
// From a multisampled source to a destination with one sample, it takes sample 0.
void copy(CommandBuffer& commands, const Surface& source, const Surface& destination,
          VkExtent3D extent);
// Takes the nearest texel of a source whose x and y offsets are 0.
void copy_scaled(CommandBuffer& commands, const Surface& source, const Surface& destination,
                 VkExtent3D extent, const CopyShader::Scaling& scaling);
void fill(CommandBuffer& commands, const Surface& destination, VkExtent3D extent,
          const VkClearValue& value);

}  // namespace scoria::vk::meta
