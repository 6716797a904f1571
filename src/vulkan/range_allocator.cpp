#include "vulkan/range_allocator.h"

#include <algorithm>

#include "vulkan/structs.h"

namespace scoria::vk {

VkResult RangeAllocator::reset(uint64_t start, uint64_t size) {
  holes_.clear();
  part_count_ = 0;
  free_size_ = size;
  return holes_.push_back({start, start + size});
}

VkResult RangeAllocator::allocate(uint64_t size, uint64_t& start) {
  // N parts leave at most N + 1 holes.
  SCORIA_TRY(holes_.reserve(part_count_ + 2));
  Hole* hole = std::find_if(holes_.begin(), holes_.end(), [&](const Hole& candidate) {
    return candidate.end - candidate.start >= size;
  });
  if (hole == holes_.end()) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  start = hole->start;
  hole->start += size;
  if (hole->start == hole->end) holes_.erase(hole);
  ++part_count_;
  free_size_ -= size;
  return VK_SUCCESS;
}

void RangeAllocator::release(uint64_t start, uint64_t size) {
  --part_count_;
  free_size_ += size;
  Hole* next = std::partition_point(holes_.begin(), holes_.end(),
                                    [&](const Hole& hole) { return hole.start < start; });
  const bool joins_previous = next != holes_.begin() && next[-1].end == start;
  const bool joins_next = next != holes_.end() && next->start == start + size;
  if (joins_previous) {
    next[-1].end = joins_next ? next->end : start + size;
    if (joins_next) holes_.erase(next);
  } else if (joins_next) {
    next->start = start;
  } else {
    holes_.insert_reserved(next, {start, start + size});
  }
}

}  // namespace scoria::vk
