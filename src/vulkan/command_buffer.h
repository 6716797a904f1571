// The commands themselves are in the cmd_*.cpp files.
#pragma once

#include "vulkan/command_stream.h"
#include "vulkan/encoder.h"
#include "vulkan/list.h"
#include "vulkan/object.h"

namespace scoria::vk {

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

  VkResult init();
  void reset();

  CommandStream& stream() { return stream_; }
  Encoder& encoder() const { return *encoder_; }
  BindPoint& bind_point(VkPipelineBindPoint point) {
    return point == VK_PIPELINE_BIND_POINT_COMPUTE ? compute_ : graphics_;
  }
  BoundState& compute_state() { return compute_.state; }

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
};

}  // namespace scoria::vk
