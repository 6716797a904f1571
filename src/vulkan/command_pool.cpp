#include <algorithm>

#include "vulkan/api.h"
#include "vulkan/command_buffer.h"
#include "vulkan/device.h"

namespace scoria::vk {
namespace {

// It only tracks its command buffers. Their GPU memory is pooled by the device.
class CommandPool : public DeviceObject<CommandPool, VkCommandPool> {
 public:
  using DeviceObject::DeviceObject;
  ~CommandPool() {
    while (CommandBuffer* buffer = buffers_.pop_front()) CommandBuffer::destroy(buffer->handle());
  }

  VkResult init(const VkCommandPoolCreateInfo& info) {
    queue_ = Description::queue_kind(info.queueFamilyIndex);
    return VK_SUCCESS;
  }

  VkResult allocate(VkCommandBufferLevel level, VkCommandBuffer& handle) {
    Owned<CommandBuffer> buffer = allocator().make<CommandBuffer>(device(), queue_, allocator());
    if (!buffer) return VK_ERROR_OUT_OF_HOST_MEMORY;
    SCORIA_TRY(buffer->init(level));
    handle = buffer.release()->handle();
    buffers_.push_back(CommandBuffer::from(handle));
    return VK_SUCCESS;
  }

  void release(std::span<const VkCommandBuffer> handles) {
    for (VkCommandBuffer handle : handles) {
      if (!handle) continue;
      buffers_.remove(CommandBuffer::from(handle));
      CommandBuffer::destroy(handle);
    }
  }

  void reset() {
    for (CommandBuffer& buffer : buffers_) buffer.reset();
  }

 private:
  QueueKind queue_ = QueueKind::compute;
  List<CommandBuffer> buffers_;
};

}  // namespace

VkResult api::CreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo* info,
                                const VkAllocationCallbacks* callbacks, VkCommandPool* pool) {
  return CommandPool::create(device, callbacks, pool, *info);
}

void api::DestroyCommandPool(VkDevice, VkCommandPool pool, const VkAllocationCallbacks*) {
  CommandPool::destroy(pool);
}

VkResult api::ResetCommandPool(VkDevice, VkCommandPool pool, VkCommandPoolResetFlags) {
  CommandPool::from(pool)->reset();
  return VK_SUCCESS;
}

void api::TrimCommandPool(VkDevice, VkCommandPool, VkCommandPoolTrimFlags) {}

VkResult api::AllocateCommandBuffers(VkDevice, const VkCommandBufferAllocateInfo* info,
                                     VkCommandBuffer* buffers) {
  CommandPool& pool = *CommandPool::from(info->commandPool);
  for (uint32_t i = 0; i < info->commandBufferCount; ++i) {
    if (const VkResult result = pool.allocate(info->level, buffers[i]); result != VK_SUCCESS) {
      pool.release({buffers, i});
      std::fill_n(buffers, info->commandBufferCount, VK_NULL_HANDLE);
      return result;
    }
  }
  return VK_SUCCESS;
}

void api::FreeCommandBuffers(VkDevice, VkCommandPool pool, uint32_t count,
                             const VkCommandBuffer* buffers) {
  CommandPool::from(pool)->release({buffers, count});
}

}  // namespace scoria::vk
