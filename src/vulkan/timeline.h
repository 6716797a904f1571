#pragma once

#include <cstdint>

#include "drm/calls.h"
#include "vulkan/object.h"

namespace scoria::vk {

// A timeline sync object of the kernel. Fences and binary semaphores are timelines too: each use
// takes the next value. So nothing is ever reset, and a submission that is held back keeps its
// meaning whatever the application does with the object meanwhile.
class Timeline {
 public:
  explicit Timeline(Device& device) : device_(device) {}
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline();

  VkResult init();

  drm::SyncPoint at(uint64_t value) const { return {.syncobj = syncobj_, .value = value}; }
  VkResult signal(uint64_t value);
  VkResult query(uint64_t& value) const;

 private:
  Device& device_;
  uint32_t syncobj_ = 0;
};

// Collects the points of one wait on the host. A value of 0 is always reached.
class HostWait {
 public:
  explicit HostWait(Device& device);

  VkResult add(drm::SyncPoint point);
  VkResult wait(bool all, uint64_t timeout) const;

 private:
  Device& device_;
  HostVec<drm::SyncPoint> points_;
  bool one_is_reached_ = false;
};

}  // namespace scoria::vk
