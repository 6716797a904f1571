#include "vulkan/bo.h"

#include <sys/mman.h>
#include <unistd.h>

#include "util/bits.h"
#include "vulkan/device.h"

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

Bo::~Bo() {
  unmap();
  if (info_.handle) device_.winsys().destroy_bo(info_);
  if (info_.address) device_.address_space().release(info_);
}

VkResult Bo::init(uint64_t size, VkMemoryPropertyFlags properties, BoUse use) {
  info_ = {.size = align_up(size, getpagesize()), .properties = properties, .use = use};
  SCORIA_TRY(device_.address_space().assign(info_));
  BoInfo created = info_;
  if (device_.winsys().create_bo(created) != 0) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  info_ = created;
  return VK_SUCCESS;
}

VkResult Bo::map() {
  uint64_t offset = 0;
  if (!host_ && device_.winsys().query_mmap_offset(info_, offset) == 0) {
    host_ = static_cast<std::byte*>(device_.kernel().mmap(offset, info_.size));
  }
  return host_ ? VK_SUCCESS : VK_ERROR_MEMORY_MAP_FAILED;
}

void Bo::unmap() {
  if (host_) munmap(std::exchange(host_, nullptr), info_.size);
}

}  // namespace scoria::vk
