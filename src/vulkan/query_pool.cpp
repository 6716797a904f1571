// No queue can begin a query or write a timestamp, so every query is unavailable for ever. Pools
// can still be created, reset and read.
#include "vulkan/api.h"
#include "vulkan/buffer.h"
#include "vulkan/command_buffer.h"
#include "vulkan/device.h"

namespace scoria::vk {
namespace {

class QueryPool : public DeviceObject<QueryPool, VkQueryPool> {
 public:
  using DeviceObject::DeviceObject;

  static VkResult init() { return VK_SUCCESS; }
};

// The bytes in the result of an unavailable query that are set to zero. Each has one value.
struct ZeroedBytes {
  explicit ZeroedBytes(VkQueryResultFlags flags) {
    const size_t word = flags & VK_QUERY_RESULT_64_BIT ? sizeof(uint64_t) : sizeof(uint32_t);
    offset = flags & VK_QUERY_RESULT_PARTIAL_BIT ? 0 : word;
    size = (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT ? 2 * word : word) - offset;
  }

  size_t offset;
  size_t size;
};

}  // namespace

VkResult api::CreateQueryPool(VkDevice device, const VkQueryPoolCreateInfo*,
                              const VkAllocationCallbacks* callbacks, VkQueryPool* pool) {
  return QueryPool::create(device, callbacks, pool);
}

void api::DestroyQueryPool(VkDevice, VkQueryPool pool, const VkAllocationCallbacks*) {
  QueryPool::destroy(pool);
}

VkResult api::GetQueryPoolResults(VkDevice device, VkQueryPool, uint32_t, uint32_t count, size_t,
                                  void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
  SCORIA_TRY(Device::from(device)->check_status());
  const ZeroedBytes zeroed(flags);
  for (uint32_t i = 0; i < count; ++i) {
    std::memset(static_cast<std::byte*>(data) + i * stride + zeroed.offset, 0, zeroed.size);
  }
  return count == 0 ? VK_SUCCESS : VK_NOT_READY;
}

void api::CmdCopyQueryPoolResults(VkCommandBuffer handle, VkQueryPool, uint32_t, uint32_t count,
                                  VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride,
                                  VkQueryResultFlags flags) {
  const ZeroedBytes zeroed(flags);
  for (uint32_t i = 0; i < count; ++i) {
    CmdFillBuffer(handle, buffer, offset + i * stride + zeroed.offset, zeroed.size, 0);
  }
}

void api::ResetQueryPool(VkDevice, VkQueryPool, uint32_t, uint32_t) {}
void api::CmdResetQueryPool(VkCommandBuffer, VkQueryPool, uint32_t, uint32_t) {}
void api::CmdBeginQuery(VkCommandBuffer, VkQueryPool, uint32_t, VkQueryControlFlags) {}
void api::CmdEndQuery(VkCommandBuffer, VkQueryPool, uint32_t) {}
void api::CmdWriteTimestamp(VkCommandBuffer, VkPipelineStageFlagBits, VkQueryPool, uint32_t) {}
void api::CmdWriteTimestamp2(VkCommandBuffer, VkPipelineStageFlags2, VkQueryPool, uint32_t) {}

}  // namespace scoria::vk
