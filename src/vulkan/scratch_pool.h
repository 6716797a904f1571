// The private memory of running shaders.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>

#include "vulkan/bo.h"

namespace scoria::vk {

// Hardware cuts scratch memory into slots, one for each wave or core. Dispatches that overlap can
// share a buffer only if they cut it alike, so there is a buffer for each slot size in use. It
// lives as long as the device, which lets command buffers hold its address. Thread-safe.
class ScratchPool {
 public:
  explicit ScratchPool(Device& device) : device_(device) {}

  // `slot_size` is a power of two, and always comes with the same `slot_count`.
  VkResult find(uint32_t slot_size, uint32_t slot_count, uint64_t& address);

 private:
  Device& device_;
  std::mutex mutex_;
  std::array<Owned<Bo>, 32> buffers_;  // By the logarithm of the slot size.
};

}  // namespace scoria::vk
