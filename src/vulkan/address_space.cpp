#include "vulkan/address_space.h"

#include "util/bits.h"
#include "vulkan/structs.h"

namespace scoria::vk {
namespace {

constexpr uint64_t kAddressAlignment = 64 << 10;

uint64_t size_with_guard(const BoInfo& bo) {
  return align_up(bo.size, kAddressAlignment) + kAddressAlignment;
}

VkResult reset_aligned(RangeAllocator& ranges, AddressRange range) {
  const uint64_t start = align_up(range.start, kAddressAlignment);
  return ranges.reset(start, range.size - (start - range.start));
}

}  // namespace

VkResult AddressSpace::init(const AddressLayout& layout) {
  SCORIA_TRY(reset_aligned(general_, layout.general));
  return reset_aligned(driver_, layout.driver);
}

VkResult AddressSpace::assign(BoInfo& bo) {
  const std::lock_guard lock(mutex_);
  return ranges_for(bo.use).allocate(size_with_guard(bo), bo.address);
}

void AddressSpace::release(const BoInfo& bo) {
  const std::lock_guard lock(mutex_);
  ranges_for(bo.use).release(bo.address, size_with_guard(bo));
}

RangeAllocator& AddressSpace::ranges_for(BoUse use) {
  return use == BoUse::application || use == BoUse::scratch ? general_ : driver_;
}

}  // namespace scoria::vk
