#include "vulkan/host_memory.h"

#include <cstdlib>

namespace scoria::vk {

Allocator Allocator::child(const VkAllocationCallbacks* callbacks,
                           VkSystemAllocationScope scope) const {
  Allocator result = *this;
  result.scope_ = scope;
  if (callbacks) {
    result.user_data_ = callbacks->pUserData;
    result.allocate_ = callbacks->pfnAllocation;
    result.release_ = callbacks->pfnFree;
  }
  return result;
}

void* Allocator::allocate(size_t size) const {
  if (allocate_) return allocate_(user_data_, size, kAlignment, scope_);
  static_assert(alignof(std::max_align_t) >= kAlignment);
  return std::malloc(size);
}

void Allocator::release(void* memory) const {
  if (!memory) return;
  if (release_) {
    release_(user_data_, memory);
  } else {
    std::free(memory);
  }
}

}  // namespace scoria::vk
