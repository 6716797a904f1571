#include "vulkan/scratch_pool.h"

#include <bit>

#include "vulkan/device.h"

namespace scoria::vk {

VkResult ScratchPool::find(uint32_t slot_size, uint32_t slot_count, uint64_t& address) {
  const std::lock_guard lock(mutex_);
  Owned<Bo>& buffer = buffers_[std::countr_zero(slot_size)];
  if (!buffer) {
    Owned<Bo> created = device_.allocator().make<Bo>(device_);
    if (!created) return VK_ERROR_OUT_OF_HOST_MEMORY;
    SCORIA_TRY(created->init(uint64_t{slot_size} * slot_count, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                             BoUse::scratch));
    buffer = std::move(created);
  }
  address = buffer->address();
  return VK_SUCCESS;
}

CompileFailure too_much_private_memory(uint32_t needed_bytes, uint32_t limit) {
  return {ErrorKind::unsupported,
          fmt::format("an invocation needs {} bytes of private memory, and the limit is {}",
                      needed_bytes, limit)};
}

}  // namespace scoria::vk
