#pragma once

#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <span>

#include "vulkan/batch.h"
#include "vulkan/command_stream.h"
#include "vulkan/object.h"
#include "vulkan/timeline.h"

namespace scoria::vk {

// The kernel takes a wait only once its signal has been submitted. Vulkan lets a timeline wait come
// first, so such a batch, and all after it, go to a backlog that a thread submits in order. The
// thread starts when it is first needed.
class Queue : public DeviceObject<Queue, VkQueue> {
 public:
  Queue(Device& device, QueueKind kind, const Allocator& allocator)
      : DeviceObject(device, allocator), preamble_(device, kind, allocator) {}
  ~Queue();

  VkResult init();
  QueueKind kind() const { return preamble_.queue(); }
  VkResult submit(std::span<const VkSubmitInfo2> infos, VkFence fence);
  VkResult wait_idle();

 private:
  // These return 0 or a negative errno. The first keeps the batch if some of it has to wait, and
  // the second gives the kernel as much as it can take by the deadline.
  int hand_over(Owned<Batch>& batch);
  int submit_ready(Batch& batch, int64_t deadline);
  int start_thread();

  void work_off_backlog();
  void dump(std::span<const VkSubmitInfo2> infos) const;

  CommandStream preamble_;
  Timeline progress_{device()};  // Counts finished batches.
  uint64_t batch_count_ = 0;

  std::optional<pthread_t> thread_;
  std::atomic<bool> stopping_ = false;
  std::mutex mutex_;
  std::condition_variable backlog_changed_;
  List<Batch> backlog_;
  List<Batch> retired_;  // Only the application's threads may call its allocator.
};

}  // namespace scoria::vk
