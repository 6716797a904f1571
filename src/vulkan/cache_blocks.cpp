#include "vulkan/cache_blocks.h"

// For contexts with an allocator. The shared library exports those functions too.
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include "util/hash.h"
#include "vulkan/structs.h"

namespace scoria::vk {
namespace {

// The fastest level that still codes literals, as every compile waits for it.
constexpr int kLevel = 1;

// Four bytes of a frame can stand for 128 KiB, and no fewer can.
constexpr uint64_t kBestRatio = ZSTD_BLOCKSIZE_MAX / 4;

// A zstd frame follows it.
struct BlockHead {
  uint64_t checksum;  // Of the rest of the block.
  uint64_t frame_size;
  uint64_t content_size;
};

BlockHead head_of(Bytes block) {
  BlockHead head{};
  std::memcpy(&head, block.data(), sizeof(head));
  return head;
}

uint64_t checksum_of(Bytes block, uint64_t seed) {
  return hash_bytes(block.subspan(sizeof(BlockHead::checksum)), seed);
}

ZSTD_customMem memory_from(Allocator& allocator) {
  return {[](void* self, size_t size) { return static_cast<Allocator*>(self)->allocate(size); },
          [](void* self, void* memory) { static_cast<Allocator*>(self)->release(memory); },
          &allocator};
}

}  // namespace

BlockCodec::~BlockCodec() {
  ZSTD_freeCCtx(packer_);
  ZSTD_freeDCtx(unpacker_);
}

VkResult BlockCodec::pack(Bytes content, uint64_t seed, HostVec<std::byte>& out) {
  if (!packer_) packer_ = ZSTD_createCCtx_advanced(memory_from(allocator_));
  if (!packer_) return VK_ERROR_OUT_OF_HOST_MEMORY;
  const size_t room = ZSTD_compressBound(content.size());
  SCORIA_TRY(out.reserve(out.size() + sizeof(BlockHead) + room));
  const size_t frame_size = ZSTD_compressCCtx(packer_, out.end() + sizeof(BlockHead), room,
                                              content.data(), content.size(), kLevel);
  if (ZSTD_isError(frame_size)) return VK_ERROR_OUT_OF_HOST_MEMORY;

  const std::span block(out.end(), sizeof(BlockHead) + frame_size);
  BlockHead head{.frame_size = frame_size, .content_size = content.size()};
  std::memcpy(block.data(), &head, sizeof(head));
  head.checksum = checksum_of(block, seed);
  std::memcpy(block.data(), &head, sizeof(head));
  out.extend_reserved(block.size());
  return VK_SUCCESS;
}

Bytes take_block(Bytes& blocks) {
  if (blocks.size() < sizeof(BlockHead)) return {};
  const uint64_t frame_size = head_of(blocks).frame_size;
  if (frame_size > blocks.size() - sizeof(BlockHead)) return {};
  const Bytes block = blocks.first(sizeof(BlockHead) + frame_size);
  blocks = blocks.subspan(block.size());
  return block;
}

VkResult BlockCodec::unpack(Bytes block, uint64_t seed, HostVec<std::byte>& content) {
  const BlockHead head = head_of(block);
  if (head.checksum != checksum_of(block, seed)) return VK_SUCCESS;
  // A wrong size must be a miss too, and not a lack of memory.
  const Bytes frame = block.subspan(sizeof(head));
  if (head.content_size != ZSTD_getFrameContentSize(frame.data(), frame.size()) ||
      head.content_size / kBestRatio > frame.size()) {
    return VK_SUCCESS;
  }
  if (!unpacker_) unpacker_ = ZSTD_createDCtx_advanced(memory_from(allocator_));
  if (!unpacker_) return VK_ERROR_OUT_OF_HOST_MEMORY;
  SCORIA_TRY(content.reserve(head.content_size));
  const size_t size =
      ZSTD_decompressDCtx(unpacker_, content.data(), head.content_size, frame.data(), frame.size());
  if (size == head.content_size) content.extend_reserved(size);
  return VK_SUCCESS;
}

}  // namespace scoria::vk
