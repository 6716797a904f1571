// Compiled pipelines in files, shared by all processes of a user.
//
// Each entry is a file that is named by the build, the GPU and the cache key, and holds one block.
// Nothing is locked. Whoever writes a name writes the same bytes, and a file that is not whole
// fails its checksum, so that every failure is a miss.
#pragma once

#include <array>
#include <atomic>
#include <climits>

#include "vulkan/cache_blocks.h"

namespace scoria::vk {

// Thread-safe.
class DiskCache {
 public:
  // Reads the environment, and leaves `cache` empty if that asks for none. `producer` stands for
  // the build and the GPU. The disk is not touched yet.
  static VkResult create(Bytes producer, const Allocator& allocator, Owned<DiskCache>& cache);

  DiskCache(std::string_view folder, uint64_t size, Bytes producer, const Allocator& allocator);
  DiskCache(const DiskCache&) = delete;
  DiskCache& operator=(const DiskCache&) = delete;
  ~DiskCache();

  // The entry lies in `storage`, which is empty before. Null if there is none.
  const CacheEntry* find(const Digest& key, HostVec<std::byte>& storage);
  void add(const CacheEntry& entry);

 private:
  using Path = std::array<char, PATH_MAX>;

  // More threads than this make and destroy codecs of their own.
  static constexpr size_t kIdleCodecs = 32;

  Digest name_of(const Digest& key) const;
  Path path_of(const Digest& name) const;

  // Empty if there is no memory.
  Owned<BlockCodec> take_codec();
  void give_back(Owned<BlockCodec> codec);

  Allocator allocator_;
  Path folder_ = {};
  uint64_t shard_size_;
  Digester producer_;
  std::array<std::atomic<BlockCodec*>, kIdleCodecs> idle_codecs_ = {};
};

}  // namespace scoria::vk
