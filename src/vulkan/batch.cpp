#include "vulkan/batch.h"

#include "vulkan/command_buffer.h"
#include "vulkan/fence.h"
#include "vulkan/semaphore.h"

namespace scoria::vk {
namespace {

static_assert(CommandStream::kMaxChunks < kMaxSegmentsPerSubmission);

// Adds an item to `storage` and to `part`, which is empty or ends where `storage` does.
template <typename T>
void extend(std::span<const T>& part, HostVec<T>& storage, const T& item) {
  storage.push_reserved(item);
  part = storage.span().last(part.size() + 1);
}

}  // namespace

VkResult Batch::init(std::span<const VkSubmitInfo2> infos, VkFence fence, drm::SyncPoint done) {
  SCORIA_TRY(reserve(infos));
  for (const VkSubmitInfo2& info : infos) add(info);
  if (submissions_.empty()) start_submission();
  if (fence) add_signal(Fence::from(fence)->point());
  add_signal(done);
  return VK_SUCCESS;
}

bool Batch::withdraw(std::span<const VkSubmitInfo2> infos) const {
  if (submitted_ != 0) return false;
  for (const VkSubmitInfo2& info : infos) {
    for (const auto& signal :
         std::span(info.pSignalSemaphoreInfos, info.signalSemaphoreInfoCount)) {
      Semaphore::from(signal.semaphore)->return_point();
    }
  }
  return true;
}

VkResult Batch::reserve(std::span<const VkSubmitInfo2> infos) {
  size_t submission_count = infos.size() + 1;
  size_t segment_count = 0;
  size_t point_count = 2;
  for (const VkSubmitInfo2& info : infos) {
    submission_count += info.commandBufferInfoCount;
    point_count += size_t{info.waitSemaphoreInfoCount} + info.signalSemaphoreInfoCount;
    for (const auto& item : std::span(info.pCommandBufferInfos, info.commandBufferInfoCount)) {
      const CommandStream& stream = CommandBuffer::from(item.commandBuffer)->stream();
      SCORIA_TRY(stream.status());
      segment_count += stream.segment_count();
    }
  }
  SCORIA_TRY(submissions_.reserve(submission_count));
  SCORIA_TRY(segments_.reserve(submission_count + segment_count));
  return points_.reserve(point_count);
}

void Batch::add(const VkSubmitInfo2& info) {
  start_submission();
  for (const auto& wait : std::span(info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount)) {
    add_wait(Semaphore::from(wait.semaphore)->point_to_wait_for(wait.value));
  }
  for (const auto& item : std::span(info.pCommandBufferInfos, info.commandBufferInfoCount)) {
    const CommandStream& stream = CommandBuffer::from(item.commandBuffer)->stream();
    // Registers do not survive between submissions, so a command buffer is never split.
    if (submissions_.back().segments.size() + stream.segment_count() > kMaxSegmentsPerSubmission) {
      start_submission();
    }
    for (size_t i = 0; i < stream.segment_count(); ++i) add_segment(stream.segment(i));
  }
  for (const auto& signal : std::span(info.pSignalSemaphoreInfos, info.signalSemaphoreInfoCount)) {
    add_signal(Semaphore::from(signal.semaphore)->take_point_to_signal(signal.value));
  }
}

void Batch::start_submission() {
  submissions_.push_reserved({.queue = queue_});
  add_segment(preamble_);
}

void Batch::add_wait(drm::SyncPoint point) {
  if (point.value != 0) extend(submissions_.back().waits, points_, point);
}

void Batch::add_segment(CommandSegment segment) {
  extend(submissions_.back().segments, segments_, segment);
}

void Batch::add_signal(drm::SyncPoint point) {
  if (point.value != 0) extend(submissions_.back().signals, points_, point);
}

}  // namespace scoria::vk
