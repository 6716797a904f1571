// Queries lie in memory that no GPU cache holds, so that the host sees a result as it arrives.
#include <atomic>
#include <chrono>
#include <thread>

#include "util/bits.h"
#include "vulkan/api.h"
#include "vulkan/buffer.h"
#include "vulkan/device.h"
#include "vulkan/meta/query_results.h"

namespace scoria::vk {
namespace {

constexpr uint32_t kAvailable = 1;
constexpr uint32_t kSlotAlignment = 32;
constexpr std::chrono::microseconds kPollInterval(200);

meta::QuerySlot slot_for(const Description& description, VkQueryType type) {
  constexpr SampleCounters kTimestamp{.count = 1, .stride = 0, .end_offset = sizeof(uint64_t)};
  const auto [count, stride, end_offset] =
      type == VK_QUERY_TYPE_TIMESTAMP ? kTimestamp : description.sample_counters;
  // Hardware may write more than the counter, so the last has as much room as the others.
  const uint32_t availability_offset = (count - 1) * stride + 2 * end_offset;
  return {align_up<uint32_t>(availability_offset + sizeof(uint32_t), kSlotAlignment), count, stride,
          end_offset, availability_offset};
}

class QueryPool : public DeviceObject<QueryPool, VkQueryPool> {
 public:
  using DeviceObject::DeviceObject;
  ~QueryPool() { device().event_memory().release(memory_); }

  VkResult init(const VkQueryPoolCreateInfo& info) {
    slot_ = slot_for(device().description(), info.queryType);
    const uint64_t size = uint64_t{std::max(info.queryCount, 1U)} * slot_.size;
    SCORIA_TRY(device().event_memory().allocate(size, memory_));
    reset(0, info.queryCount);
    return VK_SUCCESS;
  }

  const meta::QuerySlot& slot() const { return slot_; }
  uint64_t address(uint32_t query) const { return memory_.address + offset(query); }
  uint64_t end_address(uint32_t query) const { return address(query) + slot_.end_offset; }
  uint64_t availability(uint32_t query) const { return address(query) + slot_.availability_offset; }

  void reset(uint32_t first, uint32_t count) const {
    std::memset(memory_.host + offset(first), 0, offset(count));
  }

  bool is_available(uint32_t query) const {
    return load<uint32_t>(query, slot_.availability_offset) == kAvailable;
  }

  uint64_t result(uint32_t query) const {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < slot_.counter_count; ++i) {
      const uint32_t begin = i * slot_.counter_stride;
      sum += load<uint64_t>(query, begin + slot_.end_offset) - load<uint64_t>(query, begin);
    }
    return sum;
  }

 private:
  uint64_t offset(uint32_t query) const { return uint64_t{query} * slot_.size; }

  template <typename T>
  T load(uint32_t query, uint32_t at) const {
    return std::atomic_ref(*reinterpret_cast<T*>(memory_.host + offset(query) + at)).load();
  }

  meta::QuerySlot slot_;
  Suballocation memory_;
};

void store_result(std::byte* out, size_t index, VkQueryResultFlags flags, uint64_t value) {
  const uint32_t narrow = low_word(value);
  if (flags & VK_QUERY_RESULT_64_BIT) {
    std::memcpy(out + index * sizeof(value), &value, sizeof(value));
  } else {
    std::memcpy(out + index * sizeof(narrow), &narrow, sizeof(narrow));
  }
}

// With multiview a query takes one for each view. The first has the result, and the others 0.
void make_available(CommandBuffer& commands, const QueryPool& pool, uint32_t query) {
  for (uint32_t i = 0; i < commands.rendering().view_count(); ++i) {
    commands.encoder().signal_word(pool.availability(query + i), kAvailable);
  }
}

void count_samples(CommandBuffer& commands, uint64_t address, bool from_now_on) {
  commands.encoder().write_sample_counts(address);
  GraphicsState& state = commands.rendering().state();
  state.counts_samples = from_now_on;
  state.changed.add(StateGroup::counts_samples);
}

}  // namespace

VkResult api::CreateQueryPool(VkDevice device, const VkQueryPoolCreateInfo* info,
                              const VkAllocationCallbacks* callbacks, VkQueryPool* pool) {
  return QueryPool::create(device, callbacks, pool, *info);
}

void api::DestroyQueryPool(VkDevice, VkQueryPool pool, const VkAllocationCallbacks*) {
  QueryPool::destroy(pool);
}

void api::ResetQueryPool(VkDevice, VkQueryPool pool, uint32_t first, uint32_t count) {
  QueryPool::from(pool)->reset(first, count);
}

VkResult api::GetQueryPoolResults(VkDevice, VkQueryPool handle, uint32_t first, uint32_t count,
                                  size_t, void* data, VkDeviceSize stride,
                                  VkQueryResultFlags flags) {
  const QueryPool& pool = *QueryPool::from(handle);
  SCORIA_TRY(pool.device().check_status());
  VkResult result = VK_SUCCESS;
  for (uint32_t i = 0; i < count; ++i) {
    while ((flags & VK_QUERY_RESULT_WAIT_BIT) && !pool.is_available(first + i)) {
      std::this_thread::sleep_for(kPollInterval);
      SCORIA_TRY(pool.device().check_status());
    }
    std::byte* out = static_cast<std::byte*>(data) + i * stride;
    const bool available = pool.is_available(first + i);
    if (!available) result = VK_NOT_READY;
    if (available || (flags & VK_QUERY_RESULT_PARTIAL_BIT)) {
      store_result(out, 0, flags, available ? pool.result(first + i) : 0);
    }
    if (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) store_result(out, 1, flags, available);
  }
  return result;
}

// Commands on one query take effect in order without a barrier of the application's.

void api::CmdCopyQueryPoolResults(VkCommandBuffer handle, VkQueryPool pool_handle, uint32_t first,
                                  uint32_t count, VkBuffer buffer, VkDeviceSize offset,
                                  VkDeviceSize stride, VkQueryResultFlags flags) {
  CommandBuffer& commands = *CommandBuffer::from(handle);
  const QueryPool& pool = *QueryPool::from(pool_handle);
  for (uint32_t i = 0; (flags & VK_QUERY_RESULT_WAIT_BIT) && i < count; ++i) {
    commands.encoder().wait_for_word(pool.availability(first + i), kAvailable);
  }
  commands.full_barrier();
  meta::copy_query_results(commands, {.slot = pool.slot(),
                                      .source = pool.address(first),
                                      .count = count,
                                      .destination = Buffer::from(buffer)->address() + offset,
                                      .stride = stride,
                                      .flags = flags});
}

void api::CmdResetQueryPool(VkCommandBuffer handle, VkQueryPool pool_handle, uint32_t first,
                            uint32_t count) {
  if (count == 0) return;
  const CommandBuffer& commands = *CommandBuffer::from(handle);
  const QueryPool& pool = *QueryPool::from(pool_handle);
  commands.full_barrier();
  commands.encoder().fill(pool.address(first), uint64_t{count} * pool.slot().size, 0);
  commands.full_barrier();
}

void api::CmdBeginQuery(VkCommandBuffer handle, VkQueryPool pool, uint32_t query,
                        VkQueryControlFlags) {
  count_samples(*CommandBuffer::from(handle), QueryPool::from(pool)->address(query), true);
}

void api::CmdEndQuery(VkCommandBuffer handle, VkQueryPool pool, uint32_t query) {
  count_samples(*CommandBuffer::from(handle), QueryPool::from(pool)->end_address(query), false);
  make_available(*CommandBuffer::from(handle), *QueryPool::from(pool), query);
}

void api::CmdWriteTimestamp(VkCommandBuffer handle, VkPipelineStageFlagBits stage, VkQueryPool pool,
                            uint32_t query) {
  CmdWriteTimestamp2(handle, stage, pool, query);
}

// Vulkan lets a timestamp be taken at any later stage.
void api::CmdWriteTimestamp2(VkCommandBuffer handle, VkPipelineStageFlags2, VkQueryPool pool_handle,
                             uint32_t query) {
  const QueryPool& pool = *QueryPool::from(pool_handle);
  CommandBuffer::from(handle)->encoder().write_timestamp(pool.end_address(query));
  make_available(*CommandBuffer::from(handle), pool, query);
}

}  // namespace scoria::vk
