#pragma once

#include <span>

#include "vulkan/harness/device.h"

namespace scoria::test {

using Words = std::vector<uint32_t>;

// A buffer for transfers, uniforms, storage and indirect commands, in mapped, coherent memory of
// its own.
class Buffer {
 public:
  Buffer(const Device& device, const Words& contents, VkBufferUsageFlags more_usage = 0);

  operator VkBuffer() const { return buffer_; }
  VkDeviceAddress address() const { return address_; }  // 0 if the device has no addresses.
  std::span<uint32_t> words() const { return words_; }
  Words read() const { return {words_.begin(), words_.end()}; }
  VkDescriptorBufferInfo range(VkDeviceSize offset = 0, VkDeviceSize size = VK_WHOLE_SIZE) const {
    return {buffer_, offset, size};
  }

 private:
  Owned<VkDeviceMemory> memory_;
  Owned<VkBuffer> buffer_;
  std::span<uint32_t> words_;
  VkDeviceAddress address_ = 0;
};

}  // namespace scoria::test
