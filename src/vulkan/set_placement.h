// Where descriptors lie in a set. It needs no device, so that offline compiles place them alike.
#pragma once

#include <vulkan/vulkan_core.h>

#include <utility>

#include "compiler/request.h"
#include "util/bits.h"

namespace scoria::vk {

constexpr DescriptorKind descriptor_kind(VkDescriptorType type) {
  switch (type) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
      return DescriptorKind::uniform_buffer;
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
      return DescriptorKind::storage_buffer;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
      return DescriptorKind::dynamic_uniform_buffer;
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
      return DescriptorKind::dynamic_storage_buffer;
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
      return DescriptorKind::sampled_image;
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
      return DescriptorKind::storage_image;
    case VK_DESCRIPTOR_TYPE_SAMPLER:
      return DescriptorKind::sampler;
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
      return DescriptorKind::combined_image_sampler;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
      return DescriptorKind::uniform_texel_buffer;
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
      return DescriptorKind::storage_texel_buffer;
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
      return DescriptorKind::input_attachment;
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK:
      return DescriptorKind::inline_uniform_block;
    default:
      return DescriptorKind::other;
  }
}

constexpr bool is_dynamic(DescriptorKind kind) {
  return kind == DescriptorKind::dynamic_uniform_buffer ||
         kind == DescriptorKind::dynamic_storage_buffer;
}

// A vendor's, in bytes.
struct DescriptorSizes {
  uint32_t uniform_buffer;
  uint32_t storage_buffer;
  uint32_t texel_buffer;
  uint32_t image;
  uint32_t sampler;
  uint32_t buffer_alignment;  // Each of the others is a multiple of it.

  // For an inline uniform block, the size of the descriptor before its bytes.
  constexpr uint32_t of(DescriptorKind kind) const {
    switch (kind) {
      case DescriptorKind::storage_buffer:
        return storage_buffer;
      case DescriptorKind::uniform_texel_buffer:
      case DescriptorKind::storage_texel_buffer:
        return texel_buffer;
      case DescriptorKind::sampled_image:
      case DescriptorKind::storage_image:
      case DescriptorKind::input_attachment:
        return image;
      case DescriptorKind::sampler:
        return sampler;
      case DescriptorKind::combined_image_sampler:
        return image + sampler;
      default:
        return uniform_buffer;
    }
  }
};

// Takes the bindings of one set in the order of their numbers, without the empty ones.
class SetPlacer {
 public:
  explicit SetPlacer(uint32_t buffer_alignment) : buffer_alignment_(buffer_alignment) {}

  BindingLayout place(uint32_t binding, DescriptorKind kind, uint32_t count,
                      uint32_t descriptor_size) {
    if (vk::is_dynamic(kind)) {
      return {binding, kind, count, std::exchange(dynamic_buffers_, dynamic_buffers_ + count), 1};
    }
    const bool is_inline = kind == DescriptorKind::inline_uniform_block;
    const BindingLayout layout = {binding, kind, count, size_ + (is_inline ? descriptor_size : 0),
                                  descriptor_size};
    size_ = end_of(layout, count);
    return layout;
  }

  // Of the first `count` elements.
  uint32_t end_of(const BindingLayout& binding, uint32_t count) const {
    return binding.offset + (binding.kind == DescriptorKind::inline_uniform_block
                                 ? align_up(count, buffer_alignment_)
                                 : count * binding.stride);
  }

  uint32_t size() const { return size_; }
  uint32_t dynamic_buffer_count() const { return dynamic_buffers_; }

 private:
  uint32_t buffer_alignment_;
  uint32_t size_ = 0;
  uint32_t dynamic_buffers_ = 0;
};

}  // namespace scoria::vk
