// Vulkan allocation callbacks that refuse one allocation, and count what is live.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdlib>

#include "util/bits.h"

namespace scoria::test {

class FailingAllocator {
 public:
  // Allocations count from 0.
  explicit FailingAllocator(size_t failing) : failing_(failing) {}
  FailingAllocator(const FailingAllocator&) = delete;
  FailingAllocator& operator=(const FailingAllocator&) = delete;

  const VkAllocationCallbacks* callbacks() const { return &callbacks_; }
  bool has_failed() const { return count_ > failing_; }
  size_t live() const { return live_; }

 private:
  static void* allocate(void* data, size_t size, size_t alignment,
                        VkSystemAllocationScope /*scope*/) {
    auto& self = *static_cast<FailingAllocator*>(data);
    if (self.count_++ == self.failing_) return nullptr;
    ++self.live_;
    return std::aligned_alloc(alignment, align_up(size, alignment));
  }

  static void* reallocate(void* data, void* memory, size_t size, size_t alignment,
                          VkSystemAllocationScope scope) {
    return memory ? std::realloc(memory, size) : allocate(data, size, alignment, scope);
  }

  static void release(void* data, void* memory) {
    if (memory) --static_cast<FailingAllocator*>(data)->live_;
    std::free(memory);
  }

  VkAllocationCallbacks callbacks_{this, allocate, reallocate, release};
  size_t failing_;
  size_t count_ = 0;
  size_t live_ = 0;
};

}  // namespace scoria::test
