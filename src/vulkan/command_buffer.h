// The commands themselves are in the cmd_*.cpp files.
#pragma once

#include "vulkan/command_stream.h"
#include "vulkan/encoder.h"
#include "vulkan/list.h"
#include "vulkan/object.h"
#include "vulkan/rendering.h"

namespace scoria::vk {

class RenderPass;

struct RenderPassInstance {
  explicit RenderPassInstance(const Allocator& allocator)
      : views(allocator), clear_values(allocator) {}

  const RenderPass* pass = nullptr;  // Null outside one.
  uint32_t subpass = 0;
  VkRect2D area = {};
  uint32_t layer_count = 1;
  HostVec<VkImageView> views;
  HostVec<VkClearValue> clear_values;
};

struct BindPoint {
  BoundState state;
  // Each push uploads all of them anew, as earlier commands still use the old ones.
  std::array<std::byte, size_t{2}* kMaxDescriptorBytes* kMaxPushDescriptors> pushed = {};
};

class CommandBuffer : public DeviceObject<CommandBuffer, VkCommandBuffer>,
                      public ListLink<CommandBuffer> {
 public:
  CommandBuffer(Device& device, QueueKind queue, const Allocator& allocator)
      : DeviceObject(device, allocator), stream_(device, queue, allocator) {}

  VkResult init(VkCommandBufferLevel level);
  void reset();
  void begin(const VkCommandBufferBeginInfo& info);

  CommandStream& stream() { return stream_; }
  Encoder& encoder() const { return *encoder_; }
  BindPoint& bind_point(VkPipelineBindPoint point) {
    return point == VK_PIPELINE_BIND_POINT_COMPUTE ? compute_ : graphics_;
  }
  BoundState& compute_state() { return compute_.state; }
  Rendering& rendering() { return rendering_; }
  RenderPassInstance& render_pass() { return render_pass_; }

  // Widens the stages and accesses to those that Encoder::barrier() takes.
  void barrier(const Dependency& dependency) const;
  // Orders all work and memory before against all after, the host's too.
  void full_barrier() const;
  // To be called after each dispatch and transfer, for SCORIA_DEBUG=flushall.
  void end_operation() const;

 private:
  CommandStream stream_;
  Owned<Encoder> encoder_;
  BindPoint compute_;
  BindPoint graphics_;
  Rendering rendering_{*this, allocator()};
  RenderPassInstance render_pass_{allocator()};
  bool is_secondary_ = false;
};

}  // namespace scoria::vk
