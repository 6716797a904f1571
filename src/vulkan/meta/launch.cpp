#include "vulkan/meta/launch.h"

#include "vulkan/device.h"
#include "vulkan/set_placement.h"

namespace scoria::vk::meta {

std::byte* Arguments::add(VkDescriptorType type) {
  const uint32_t size = commands_.device().hardware().descriptor_size(type);
  bindings_[binding_count_] = {binding_count_, descriptor_kind(type), 1, size_, size};
  ++binding_count_;
  return &descriptors_[std::exchange(size_, size_ + size)];
}

void Arguments::add_image(const ImageViewDescription& view, ImageAccess access) {
  std::byte* out = add(access == ImageAccess::storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                                                      : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE);
  commands_.device().hardware().write_image_descriptor(view, access, out);
}

void Arguments::add_sampled_image(const ImageViewDescription& view,
                                  const SamplerDescription& sampler) {
  const Hardware& hardware = commands_.device().hardware();
  std::byte* out = add(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
  hardware.write_image_descriptor(view, ImageAccess::sampled, out);
  hardware.write_sampler_descriptor(
      sampler, out + hardware.descriptor_size(VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE));
}

void Arguments::add_texel_buffer(const TexelBufferDescription& view, ImageAccess access) {
  std::byte* out = add(access == ImageAccess::storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                                                      : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER);
  commands_.device().hardware().write_texel_buffer_descriptor(view, access, out);
}

void Arguments::add_buffer(BufferRange range) {
  constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  commands_.device().hardware().write_buffer_descriptor(kType, range, add(kType));
}

const BoundState* Arguments::bind(std::span<const Recipe> stages, const GraphicsKey& graphics) {
  Device& device = commands_.device();
  CommandStream& stream = commands_.stream();
  PipelineKey key{.subgroup_size = device.description().properties.subgroupSize,
                  .graphics = graphics};
  key.sets[0].bindings = std::span(bindings_).first(binding_count_);
  if (stream.status() == VK_SUCCESS) {
    stream.fail(device.meta_programs().find(stages, key, state_.shader));
  }
  if (size_ != 0) state_.set_addresses[0] = stream.upload(std::span(descriptors_).first(size_));
  return stream.status() == VK_SUCCESS ? &state_ : nullptr;
}

void Arguments::dispatch(const Recipe& shader, const std::array<uint32_t, 3>& workgroups) {
  if (!bind({&shader, 1}, {})) return;
  commands_.encoder().dispatch(state_, {.count = workgroups});
  commands_.compute_state().changed = {};
  commands_.end_operation();
}

}  // namespace scoria::vk::meta
