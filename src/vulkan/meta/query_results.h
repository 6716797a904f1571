#pragma once

#include "vulkan/command_buffer.h"

namespace scoria::vk::meta {

// The memory of one query, with offsets in bytes. It is all zeros after a reset. Its result is the
// sum over the counters of end minus begin; a timestamp has only an end.
struct QuerySlot {
  uint32_t size = 0;
  uint32_t counter_count = 0;
  uint32_t counter_stride = 0;
  uint32_t end_offset = 0;           // From the begin of a counter.
  uint32_t availability_offset = 0;  // Of a word that becomes 1.
};

struct QueryCopy {
  QuerySlot slot;
  uint64_t source = 0;
  uint32_t count = 0;
  uint64_t destination = 0;
  uint64_t stride = 0;
  VkQueryResultFlags flags = 0;
};

// As vkCmdCopyQueryPoolResults, but it waits for nothing.
void copy_query_results(CommandBuffer& commands, const QueryCopy& copy);

}  // namespace scoria::vk::meta
