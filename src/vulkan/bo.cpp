#include "vulkan/bo.h"

#include <sys/mman.h>
#include <unistd.h>

#include "util/bits.h"
#include "vulkan/device.h"

namespace scoria::vk {

Bo::~Bo() {
  unmap();
  if (info_.handle) device_.winsys().destroy_bo(info_);
}

VkResult Bo::init(uint64_t size, VkMemoryPropertyFlags properties, BoUse use) {
  BoInfo created = {.size = align_up(size, getpagesize()), .properties = properties, .use = use};
  SCORIA_TRY(device_.winsys().create_bo(created));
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
