// Small pieces of mapped GPU memory, cut from large buffer objects so that most need no ioctl.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>

#include "vulkan/list.h"
#include "vulkan/winsys.h"

namespace scoria::vk {

class Device;
struct SuballocatorBlock;

struct Suballocation {
  uint64_t address = 0;
  std::byte* host = nullptr;
  uint64_t size = 0;
  uint32_t bo_handle = 0;
  SuballocatorBlock* block = nullptr;
};

// Thread-safe.
class Suballocator {
 public:
  Suballocator(Device& device, BoUse use, uint64_t block_size, uint64_t alignment)
      : device_(device), use_(use), block_size_(block_size), alignment_(alignment) {}
  Suballocator(const Suballocator&) = delete;
  Suballocator& operator=(const Suballocator&) = delete;
  ~Suballocator();

  // The size is not 0, and is rounded up to the alignment. The content is undefined.
  VkResult allocate(uint64_t size, Suballocation& piece);
  // Takes an empty piece too.
  void release(const Suballocation& piece);

 private:
  VkResult add_block(uint64_t size, SuballocatorBlock*& added);
  VkResult allocate_in(SuballocatorBlock& block, uint64_t size, Suballocation& piece);

  Device& device_;
  BoUse use_;
  uint64_t block_size_;
  uint64_t alignment_;
  std::mutex mutex_;
  List<SuballocatorBlock> blocks_;
  SuballocatorBlock* spare_ = nullptr;  // The one unused block that is kept.
};

}  // namespace scoria::vk
