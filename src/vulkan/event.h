#pragma once

#include "vulkan/object.h"
#include "vulkan/suballocator.h"

namespace scoria::vk {

// A word that both the host and the GPU read and write.
class Event : public DeviceObject<Event, VkEvent> {
 public:
  static constexpr uint32_t kReset = 0;
  static constexpr uint32_t kSet = 1;

  using DeviceObject::DeviceObject;
  ~Event();

  VkResult init();

  uint64_t address() const { return word_.address; }
  uint32_t load() const;
  void store(uint32_t value) const;

 private:
  Suballocation word_;
};

}  // namespace scoria::vk
