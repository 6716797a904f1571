// The private memory of running shaders.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>

#include "compiler/request.h"
#include "vulkan/bo.h"
#include "vulkan/host_memory.h"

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

// For a shader that needs more than its GPU can give.
CompileFailure too_much_private_memory(uint32_t needed_bytes, uint32_t limit);

}  // namespace scoria::vk
