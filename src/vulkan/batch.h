// One vkQueueSubmit2 as kernel submissions. It points at no API object, so it can wait its turn.
#pragma once

#include <span>

#include "vulkan/host_memory.h"
#include "vulkan/list.h"
#include "vulkan/winsys.h"

namespace scoria::vk {

class Batch : public ListLink<Batch> {
 public:
  Batch(const Allocator& allocator, QueueKind queue, CommandSegment preamble)
      : queue_(queue),
        preamble_(preamble),
        segments_(allocator),
        points_(allocator),
        submissions_(allocator) {}

  // The last submission also signals the fence, if there is one, and then `done`. A failure leaves
  // every semaphore as it was.
  VkResult init(std::span<const VkSubmitInfo2> infos, VkFence fence, drm::SyncPoint done);

  // The first submission that the kernel has not got yet, or null.
  const Submission* next() const {
    return submitted_ < submissions_.size() ? &submissions_[submitted_] : nullptr;
  }
  void advance() { ++submitted_; }

  // Takes the arguments of init(), and undoes it. False if the kernel has got a part already.
  bool withdraw(std::span<const VkSubmitInfo2> infos) const;

 private:
  VkResult reserve(std::span<const VkSubmitInfo2> infos);
  void add(const VkSubmitInfo2& info);
  void start_submission();
  void add_wait(drm::SyncPoint point);
  void add_segment(CommandSegment segment);
  void add_signal(drm::SyncPoint point);

  QueueKind queue_;
  CommandSegment preamble_;
  // These never grow after reserve(), so the submissions can point into them.
  HostVec<CommandSegment> segments_;
  HostVec<drm::SyncPoint> points_;
  HostVec<Submission> submissions_;
  size_t submitted_ = 0;
};

}  // namespace scoria::vk
