#include "vulkan/suballocator.h"

#include "util/bits.h"
#include "vulkan/bo.h"
#include "vulkan/device.h"
#include "vulkan/range_allocator.h"

namespace scoria::vk {

struct SuballocatorBlock : ListLink<SuballocatorBlock> {
  explicit SuballocatorBlock(Device& device) : bo(device), offsets(device.allocator()) {}

  Bo bo;
  RangeAllocator offsets;
};

namespace {

VkMemoryPropertyFlags memory_properties(BoUse use) {
  constexpr VkMemoryPropertyFlags kMapped =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  // The host only writes code, but reads back secondary commands, descriptors and events.
  return kMapped | (use == BoUse::code ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
                                       : VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
}

}  // namespace

Suballocator::~Suballocator() {
  while (SuballocatorBlock* block = blocks_.pop_front()) {
    Allocator::destroy(block, device_.allocator());
  }
}

VkResult Suballocator::allocate(uint64_t size, Suballocation& piece) {
  size = align_up(size, alignment_);
  const std::lock_guard lock(mutex_);
  for (SuballocatorBlock& block : blocks_) {
    if (block.offsets.free_size() < size) continue;
    const VkResult result = allocate_in(block, size, piece);
    if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY) return result;
  }
  SuballocatorBlock* block = nullptr;
  SCORIA_TRY(add_block(size > block_size_ ? size : block_size_, block));
  return allocate_in(*block, size, piece);
}

void Suballocator::release(const Suballocation& piece) {
  SuballocatorBlock* block = piece.block;
  if (!block) return;
  const std::lock_guard lock(mutex_);
  block->offsets.release(piece.address - block->bo.address(), piece.size);
  if (!block->offsets.is_unused()) return;
  if (!spare_ && block->offsets.free_size() == block_size_) {
    spare_ = block;
  } else {
    blocks_.remove(block);
    Allocator::destroy(block, device_.allocator());
  }
}

VkResult Suballocator::add_block(uint64_t size, SuballocatorBlock*& added) {
  Owned<SuballocatorBlock> block = device_.allocator().make<SuballocatorBlock>(device_);
  if (!block) return VK_ERROR_OUT_OF_HOST_MEMORY;
  SCORIA_TRY(block->offsets.reset(0, size));
  SCORIA_TRY(block->bo.init(size, memory_properties(use_), use_));
  if (block->bo.map() != VK_SUCCESS) return VK_ERROR_OUT_OF_HOST_MEMORY;
  added = block.release();
  blocks_.push_back(added);
  return VK_SUCCESS;
}

VkResult Suballocator::allocate_in(SuballocatorBlock& block, uint64_t size, Suballocation& piece) {
  uint64_t offset = 0;
  SCORIA_TRY(block.offsets.allocate(size, offset));
  if (&block == spare_) spare_ = nullptr;
  piece = {.address = block.bo.address() + offset,
           .host = block.bo.host() + offset,
           .size = size,
           .bo_handle = block.bo.info().handle,
           .block = &block};
  return VK_SUCCESS;
}

}  // namespace scoria::vk
