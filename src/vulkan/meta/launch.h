// Running the driver's own shaders. They have state of their own, so the application's is not
// saved: the encoder is only told that all of it has changed.
#pragma once

#include "vulkan/command_buffer.h"
#include "vulkan/meta/programs.h"

namespace scoria::vk::meta {

// The push constants and descriptors of one dispatch or draw. Bindings count up from 0.
class Arguments {
 public:
  template <typename Parameters>
  Arguments(CommandBuffer& commands, const Parameters& parameters) : commands_(commands) {
    static_assert(sizeof(Parameters) <= kMaxPushConstantBytes);
    std::memcpy(state_.push_constants.data(), &parameters, sizeof(Parameters));
  }

  void add_image(const ImageViewDescription& view, ImageAccess access);
  void add_sampled_image(const ImageViewDescription& view, const SamplerDescription& sampler);
  void add_texel_buffer(const TexelBufferDescription& view, ImageAccess access);
  void add_buffer(BufferRange range);

  // Null after a failure, which the command buffer keeps.
  const BoundState* bind(std::span<const Recipe> stages, const GraphicsKey& graphics);
  void dispatch(const Recipe& shader, const std::array<uint32_t, 3>& workgroups);

 private:
  static constexpr size_t kMaxBindings = 3;

  std::byte* add(VkDescriptorType type);

  CommandBuffer& commands_;
  BoundState state_;
  std::array<BindingLayout, kMaxBindings> bindings_ = {};
  std::array<std::byte, size_t{2}* kMaxBindings* kMaxDescriptorBytes> descriptors_ = {};
  uint32_t binding_count_ = 0;
  uint32_t size_ = 0;
};

}  // namespace scoria::vk::meta
