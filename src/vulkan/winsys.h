// The ioctls that differ between kernel drivers. Mappings and sync objects are managed by shared
// code. Functions that return an int give 0 or a negative errno.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <span>

#include "drm/calls.h"
#include "vulkan/queue_kind.h"

namespace scoria::vk {

enum class BoUse : uint8_t {
  application,  // A VkDeviceMemory.
  scratch,      // Private memory of shaders.
  code,
  commands,  // Also descriptors and uploaded constants.
  events,    // Polled by the GPU while the host writes, so no GPU cache may hold it.
};

// A buffer object: the kernel's unit of memory.
struct BoInfo {
  uint64_t size = 0;  // In whole pages.
  uint64_t address = 0;
  VkMemoryPropertyFlags properties = 0;
  BoUse use = BoUse::application;
  uint32_t handle = 0;
};

// Whole packets, one after the other.
struct CommandSegment {
  uint64_t address = 0;
  uint32_t word_count = 0;
  uint32_t bo_handle = 0;
};

constexpr size_t kMaxSegmentsPerSubmission = 96;

// State carries over from one segment to the next. The first is the preamble.
struct Submission {
  std::span<const CommandSegment> segments;
  std::span<const drm::SyncPoint> waits;  // Their signals have all been submitted.
  std::span<const drm::SyncPoint> signals;
  QueueKind queue = QueueKind::compute;
};

// One device's context in the kernel. Any thread may call it.
class Winsys {
 public:
  virtual ~Winsys() = default;

  // Creates and binds the buffer, and sets its address and handle. Every submission may use it
  // until it is destroyed. The winsys owns the addresses, as kernels differ in when one is free
  // again.
  virtual VkResult create_bo(BoInfo& bo) = 0;
  // Submissions that do not use the buffer may still be pending.
  virtual void destroy_bo(const BoInfo& bo) = 0;
  virtual int query_mmap_offset(const BoInfo& bo, uint64_t& offset) = 0;

  // Never called by two threads at once. The host sees all writes once the signals are reached.
  virtual int submit(const Submission& submission) = 0;
  // Whether a submission has faulted or hung.
  virtual bool is_lost() = 0;
};

}  // namespace scoria::vk
