// Buffer objects and the GPU addresses that they lie at.
#pragma once

#include <cstddef>
#include <mutex>

#include "vulkan/range_allocator.h"
#include "vulkan/winsys.h"

namespace scoria::vk {

class Device;

// Thread-safe. Unmapped addresses follow each buffer, so that running off its end faults.
class AddressSpace {
 public:
  explicit AddressSpace(const Allocator& allocator) : general_(allocator), driver_(allocator) {}

  VkResult init(const AddressLayout& layout);
  // Sets `bo.address` from its size and use.
  VkResult assign(BoInfo& bo);
  void release(const BoInfo& bo);

 private:
  RangeAllocator& ranges_for(BoUse use);

  std::mutex mutex_;
  RangeAllocator general_;
  RangeAllocator driver_;
};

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
