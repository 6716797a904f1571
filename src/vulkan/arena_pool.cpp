#include "vulkan/arena_pool.h"

namespace scoria::vk {
namespace {

void* allocate_chunk(void* allocator, size_t size) {
  return static_cast<const Allocator*>(allocator)->allocate(size);
}

void release_chunk(void* allocator, void* memory) {
  static_cast<const Allocator*>(allocator)->release(memory);
}

}  // namespace

ArenaPool::~ArenaPool() {
  while (Entry* entry = idle_.pop_front()) Allocator::destroy(entry, allocator_);
}

ArenaPool::Entry* ArenaPool::take() {
  {
    const std::lock_guard lock(mutex_);
    if (Entry* entry = idle_.pop_front()) return entry;
  }
  return allocator_.make<Entry>(ChunkSource{&allocator_, allocate_chunk, release_chunk}).release();
}

void ArenaPool::give_back(Entry* entry) {
  entry->arena.reset();
  const std::lock_guard lock(mutex_);
  idle_.push_back(entry);
}

}  // namespace scoria::vk
