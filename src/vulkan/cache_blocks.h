// The data of a pipeline cache after its header: blocks, each compressed and checksummed alone.
#pragma once

#include "vulkan/cache_entry.h"

namespace scoria::vk {

// `seed` goes into the checksum, so that a block is valid only under the header it was made for.
VkResult pack_block(Bytes content, uint64_t seed, const Allocator& allocator,
                    HostVec<std::byte>& out);

// Cuts the first block off `blocks`. Returns nothing if they end before it does.
Bytes take_block(Bytes& blocks);

// `content` is empty before, and stays so if the block is damaged.
VkResult unpack_block(Bytes block, uint64_t seed, const Allocator& allocator,
                      HostVec<std::byte>& content);

}  // namespace scoria::vk
