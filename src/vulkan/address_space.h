// The GPU addresses that a winsys gives its buffers.
#pragma once

#include <mutex>

#include "vulkan/range_allocator.h"
#include "vulkan/winsys.h"

namespace scoria::vk {

struct AddressRange {
  uint64_t start = 0;
  uint64_t size = 0;
};

// Two ranges of GPU addresses that do not overlap. Neither holds address 0.
struct AddressLayout {
  AddressRange general;
  AddressRange driver;  // For code, commands and descriptors, which may need short pointers.
};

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

}  // namespace scoria::vk
