// The commands themselves are in the cmd_*.cpp files.
#pragma once

#include "vulkan/command_stream.h"
#include "vulkan/encoder.h"
#include "vulkan/list.h"
#include "vulkan/object.h"

namespace scoria::vk {

class CommandBuffer : public DeviceObject<CommandBuffer, VkCommandBuffer>,
                      public ListLink<CommandBuffer> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init();
  void reset();

  CommandStream& stream() { return stream_; }
  Encoder& encoder() const { return *encoder_; }
  BoundState& compute_state() { return compute_state_; }

  // To be called after each dispatch and transfer, for SCORIA_DEBUG=flushall.
  void end_operation() const;

 private:
  CommandStream stream_{device(), allocator()};
  Owned<Encoder> encoder_;
  BoundState compute_state_;
};

}  // namespace scoria::vk
