// Blocks of cache entries, each compressed and checksummed alone. They follow the header in the
// data of a pipeline cache, and each file of the disk cache is one.
#pragma once

#include "vulkan/cache_entry.h"

// NOLINTBEGIN(readability-identifier-naming)
struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;
// NOLINTEND(readability-identifier-naming)

namespace scoria::vk {

// For one thread at a time. It is worth keeping: to set zstd up takes longer than to unpack a
// shader. The seed goes into the checksum, so that a block is valid only where it was meant to be.
class BlockCodec {
 public:
  explicit BlockCodec(const Allocator& allocator) : allocator_(allocator) {}
  BlockCodec(const BlockCodec&) = delete;
  BlockCodec& operator=(const BlockCodec&) = delete;
  ~BlockCodec();

  // Appends to `out`.
  VkResult pack(Bytes content, uint64_t seed, HostVec<std::byte>& out);
  // Takes what take_block() gave. `content` is empty before, and stays so if the block is damaged.
  VkResult unpack(Bytes block, uint64_t seed, HostVec<std::byte>& content);

 private:
  Allocator allocator_;
  ZSTD_CCtx_s* packer_ = nullptr;
  ZSTD_DCtx_s* unpacker_ = nullptr;
};

// Cuts the first block off `blocks`. Returns nothing if they end before it does.
Bytes take_block(Bytes& blocks);

}  // namespace scoria::vk
