#pragma once

#include "vulkan/harness/device.h"

namespace scoria::test {

// A command buffer in a pool of its own, which starts out recording.
class Commands {
 public:
  explicit Commands(const Device& device,
                    VkCommandBufferLevel level = VK_COMMAND_BUFFER_LEVEL_PRIMARY);

  operator VkCommandBuffer() const { return handle_; }
  const VkCommandBuffer* address() const { return &handle_; }

  // Drops what was recorded.
  void begin() const;
  // Makes every earlier write visible to all later commands, and to the host.
  void barrier() const;
  // Records a last barrier, and ends.
  void end() const;
  // Submits, and waits.
  void submit() const;
  void run() const {
    end();
    submit();
  }

 private:
  const Device& device_;
  Owned<VkCommandPool> pool_;
  VkCommandBuffer handle_ = VK_NULL_HANDLE;
};

}  // namespace scoria::test
