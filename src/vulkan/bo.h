// Buffer objects.
#pragma once

#include <cstddef>

#include "vulkan/winsys.h"

namespace scoria::vk {

class Device;

class Bo {
 public:
  explicit Bo(Device& device) : device_(device) {}
  Bo(const Bo&) = delete;
  Bo& operator=(const Bo&) = delete;
  ~Bo();

  VkResult init(uint64_t size, VkMemoryPropertyFlags properties, BoUse use);
  VkResult map();
  void unmap();

  const BoInfo& info() const { return info_; }
  uint64_t address() const { return info_.address; }
  std::byte* host() const { return host_; }

 private:
  Device& device_;
  BoInfo info_;
  std::byte* host_ = nullptr;
};

}  // namespace scoria::vk
