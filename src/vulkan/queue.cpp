#include "vulkan/queue.h"

#include <cerrno>

#include "util/dump.h"
#include "util/text.h"
#include "vulkan/api.h"
#include "vulkan/command_buffer.h"
#include "vulkan/device.h"

namespace scoria::vk {
namespace {

void destroy_all(List<Batch>& batches, const Allocator& allocator) {
  while (Batch* batch = batches.pop_front()) Allocator::destroy(batch, allocator);
}

// The arguments of vkQueueSubmit as those of vkQueueSubmit2, less the stages, which a batch
// ignores.
class UpgradedSubmits {
 public:
  explicit UpgradedSubmits(const Allocator& allocator)
      : infos_(allocator), semaphores_(allocator), buffers_(allocator) {}

  VkResult init(std::span<const VkSubmitInfo> infos) {
    size_t semaphore_count = 0;
    size_t buffer_count = 0;
    for (const VkSubmitInfo& info : infos) {
      semaphore_count += size_t{info.waitSemaphoreCount} + info.signalSemaphoreCount;
      buffer_count += info.commandBufferCount;
    }
    SCORIA_TRY(infos_.reserve(infos.size()));
    SCORIA_TRY(semaphores_.reserve(semaphore_count));
    SCORIA_TRY(buffers_.reserve(buffer_count));
    for (const VkSubmitInfo& info : infos) add(info);
    return VK_SUCCESS;
  }

  std::span<const VkSubmitInfo2> infos() const { return infos_.span(); }

 private:
  void add(const VkSubmitInfo& info) {
    const auto* chained = find_chained<VkTimelineSemaphoreSubmitInfo>(
        info.pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    const auto values = chained ? *chained : VkTimelineSemaphoreSubmitInfo{};
    infos_.push_reserved({.waitSemaphoreInfoCount = info.waitSemaphoreCount,
                          .pWaitSemaphoreInfos = add_semaphores(
                              {info.pWaitSemaphores, info.waitSemaphoreCount},
                              values.pWaitSemaphoreValues, values.waitSemaphoreValueCount),
                          .commandBufferInfoCount = info.commandBufferCount,
                          .pCommandBufferInfos = buffers_.end(),
                          .signalSemaphoreInfoCount = info.signalSemaphoreCount,
                          .pSignalSemaphoreInfos = add_semaphores(
                              {info.pSignalSemaphores, info.signalSemaphoreCount},
                              values.pSignalSemaphoreValues, values.signalSemaphoreValueCount)});
    for (VkCommandBuffer handle : std::span(info.pCommandBuffers, info.commandBufferCount)) {
      buffers_.push_reserved({.commandBuffer = handle});
    }
  }

  // Binary semaphores may come without values.
  const VkSemaphoreSubmitInfo* add_semaphores(std::span<const VkSemaphore> handles,
                                              const uint64_t* values, uint32_t value_count) {
    const VkSemaphoreSubmitInfo* first = semaphores_.end();
    for (size_t i = 0; i < handles.size(); ++i) {
      semaphores_.push_reserved(
          {.semaphore = handles[i], .value = values && i < value_count ? values[i] : 0});
    }
    return first;
  }

  HostVec<VkSubmitInfo2> infos_;
  HostVec<VkSemaphoreSubmitInfo> semaphores_;
  HostVec<VkCommandBufferSubmitInfo> buffers_;
};

}  // namespace

Queue::~Queue() {
  if (thread_) {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    backlog_changed_.notify_one();
    pthread_join(*thread_, nullptr);
  }
  destroy_all(backlog_, allocator());
  destroy_all(retired_, allocator());
}

VkResult Queue::init() {
  SCORIA_TRY(progress_.init());
  device().hardware().write_preamble(preamble_);
  return preamble_.finish();
}

VkResult Queue::submit(std::span<const VkSubmitInfo2> infos, VkFence fence) {
  SCORIA_TRY(device().check_status());
  if (infos.empty() && !fence) return VK_SUCCESS;
  if (device().debug().has(DebugFlag::cmds)) dump(infos);

  Owned<Batch> batch = allocator().make<Batch>(allocator(), kind(), preamble_.segment(0));
  if (!batch) return VK_ERROR_OUT_OF_HOST_MEMORY;
  SCORIA_TRY(batch->init(infos, fence, progress_.at(batch_count_ + 1)));
  ++batch_count_;

  bool is_next = false;
  {
    const std::lock_guard lock(mutex_);
    destroy_all(retired_, allocator());
    is_next = backlog_.empty();
  }
  if (!is_next || !submit_ready(*batch, 0)) add_to_backlog(std::move(batch));
  return device().is_marked_lost() ? device().check_status() : VK_SUCCESS;
}

VkResult Queue::wait_idle() {
  if (batch_count_ == 0) return device().check_status();
  const drm::SyncPoint last = progress_.at(batch_count_);
  return device().wait({&last, 1}, drm::WaitFor::all_signaled, UINT64_MAX);
}

bool Queue::submit_ready(Batch& batch, int64_t deadline) {
  for (; batch.next() && !device().is_marked_lost(); batch.advance()) {
    int error = drm::wait_for_points(device().kernel(), batch.next()->waits,
                                     drm::WaitFor::all_submitted, deadline);
    if (error == -ETIME) return false;
    if (error == 0) error = device().submit(*batch.next());
    if (error != 0) device().mark_lost("take a submission", error);
  }
  return true;
}

void Queue::add_to_backlog(Owned<Batch> batch) {
  if (!thread_) {
    const auto run = [](void* queue) -> void* {
      static_cast<Queue*>(queue)->work_off_backlog();
      return nullptr;
    };
    pthread_t thread{};
    if (const int error = pthread_create(&thread, nullptr, run, this)) {
      device().mark_lost("start the submit thread", -error);
      return;
    }
    thread_ = thread;
  }
  const std::lock_guard lock(mutex_);
  backlog_.push_back(batch.release());
  backlog_changed_.notify_one();
}

void Queue::work_off_backlog() {
  std::unique_lock lock(mutex_);
  while (true) {
    backlog_changed_.wait(lock, [&] { return stopping_ || !backlog_.empty(); });
    if (stopping_) return;
    Batch& batch = *backlog_.front();
    lock.unlock();
    const bool finished = submit_ready(batch, drm::now() + kWaitSliceNanoseconds);
    lock.lock();
    if (finished) retired_.push_back(backlog_.pop_front());
  }
}

void Queue::dump(std::span<const VkSubmitInfo2> infos) const {
  // Counted over the process, so that the files of two devices do not collide.
  static std::atomic<unsigned> submit_count = 0;
  DebugDump dump(debug_options(), fmt::format("submit{:04}", submit_count++));
  dump.write(DebugFlag::cmds, "preamble", "txt", preamble_.print());
  for (const VkSubmitInfo2& info : infos) {
    for (const auto& item : std::span(info.pCommandBufferInfos, info.commandBufferInfoCount)) {
      CommandBuffer& buffer = *CommandBuffer::from(item.commandBuffer);
      const std::string title = buffer.name() ? fmt::format("; {}\n", buffer.name()) : "";
      dump.write(DebugFlag::cmds, "commands", "txt", title + buffer.stream().print());
    }
  }
}

VkResult api::QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  UpgradedSubmits upgraded(Queue::from(queue)->allocator().temporary());
  SCORIA_TRY(upgraded.init({infos, count}));
  return Queue::from(queue)->submit(upgraded.infos(), fence);
}

VkResult api::QueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2* infos,
                           VkFence fence) {
  return Queue::from(queue)->submit({infos, count}, fence);
}

VkResult api::QueueWaitIdle(VkQueue queue) { return Queue::from(queue)->wait_idle(); }

}  // namespace scoria::vk
