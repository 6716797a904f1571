#pragma once

#include <mutex>

#include "vulkan/cache_blocks.h"
#include "vulkan/object.h"

namespace scoria::vk {

// Thread-safe. An entry never changes or moves, so it is read without a lock. It is compressed only
// when the application asks for the data, and only once.
class PipelineCache : public DeviceObject<PipelineCache, VkPipelineCache> {
 public:
  using DeviceObject::DeviceObject;
  ~PipelineCache();

  VkResult init(const VkPipelineCacheCreateInfo& info);

  // Null if there is none.
  const CacheEntry* find(const Digest& key);
  // Keeps a copy, unless it has the key already.
  VkResult add(const CacheEntry& entry);
  VkResult merge(PipelineCache& source);
  VkResult get_data(size_t* size, void* data);

 private:
  VkPipelineCacheHeaderVersionOne header() const;
  uint64_t checksum_seed() const;
  Allocator storage() const { return allocator().child(nullptr, VK_SYSTEM_ALLOCATION_SCOPE_CACHE); }

  VkResult load_block(BlockCodec& codec, Bytes block);
  VkResult pack_new_entries();

  // In the order of their coming. Null past the last.
  const CacheEntry* entry_at(size_t index);
  // These two need table_mutex_.
  const CacheEntry*& slot_for(const Digest& key);
  VkResult make_room();

  std::mutex table_mutex_;
  HostVec<CacheEntry*> entries_{storage()};
  HostVec<const CacheEntry*> slots_{storage()};  // Open addressing; a power of two, half empty.

  // Apart from the table's, so that saving a cache holds up no pipeline.
  std::mutex blocks_mutex_;
  HostVec<std::byte> blocks_{storage()};
  size_t packed_count_ = 0;  // How many of entries_ are in blocks_.
};

}  // namespace scoria::vk
