#pragma once

#include <cstdint>

#include "vulkan/host_memory.h"

namespace scoria::vk {

// Hands out parts of a range of numbers, lowest first. A part is as aligned as the start and all
// the sizes are. Releasing never allocates. Not thread-safe.
class RangeAllocator {
 public:
  explicit RangeAllocator(const Allocator& allocator) : holes_(allocator) {}

  // Forgets every part. Only the first call can fail.
  VkResult reset(uint64_t start, uint64_t size);

  // The size is not 0. Returns VK_ERROR_OUT_OF_DEVICE_MEMORY if no hole is large enough.
  VkResult allocate(uint64_t size, uint64_t& start);
  void release(uint64_t start, uint64_t size);

  bool is_unused() const { return part_count_ == 0; }
  uint64_t free_size() const { return free_size_; }

 private:
  struct Hole {
    uint64_t start;
    uint64_t end;
  };

  HostVec<Hole> holes_;  // Sorted, and never adjacent.
  size_t part_count_ = 0;
  uint64_t free_size_ = 0;
};

}  // namespace scoria::vk
