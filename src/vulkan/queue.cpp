#include "vulkan/queue.h"

#include <cerrno>
#include <chrono>
#include <thread>

#include "util/dump.h"
#include "util/signals.h"
#include "util/text.h"
#include "vulkan/api.h"
#include "vulkan/command_buffer.h"
#include "vulkan/device.h"

namespace scoria::vk {
namespace {

// The kernel may be short of memory only while it evicts some, or until another process is done.
template <typename Result, typename Call>
Result retry_on(Result shortage, const Call& call) {
  constexpr int kRetries = 100;
  constexpr std::chrono::milliseconds kPause(1);
  Result result = call();
  for (int retry = 0; result == shortage && retry < kRetries; ++retry) {
    std::this_thread::sleep_for(kPause);
    result = call();
  }
  return result;
}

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
  if (const int error = hand_over(batch)) {
    if (error == -ENOMEM && batch->withdraw(infos)) return VK_ERROR_OUT_OF_HOST_MEMORY;
    device().mark_lost("take a submission", error);
    return device().check_status();
  }
  ++batch_count_;
  return VK_SUCCESS;
}

// Callers free what was pending whatever this returns, so only a loss may end it early.
VkResult Queue::wait_idle() {
  if (batch_count_ == 0) return device().check_status();
  const drm::SyncPoint last = progress_.at(batch_count_);
  const VkResult result = retry_on(VK_ERROR_OUT_OF_HOST_MEMORY, [&] {
    return device().wait({&last, 1}, drm::WaitFor::all_signaled, UINT64_MAX);
  });
  if (result != VK_ERROR_OUT_OF_HOST_MEMORY) return result;
  device().mark_lost("wait", -ENOMEM);
  return device().check_status();
}

int Queue::hand_over(Owned<Batch>& batch) {
  bool is_next = false;
  {
    const std::lock_guard lock(mutex_);
    destroy_all(retired_, allocator());
    is_next = backlog_.empty();
  }
  if (is_next) {
    const int error = submit_ready(*batch, 0);
    if (error != 0 || !batch->next()) return error;
  }
  if (const int error = thread_ ? 0 : start_thread()) return error;
  const std::lock_guard lock(mutex_);
  backlog_.push_back(batch.release());
  backlog_changed_.notify_one();
  return 0;
}

int Queue::submit_ready(Batch& batch, int64_t deadline) {
  for (; batch.next(); batch.advance()) {
    if (device().is_marked_lost()) return -ECANCELED;
    int error = retry_on(-ENOMEM, [&] {
      return drm::wait_for_points(device().kernel(), batch.next()->waits,
                                  drm::WaitFor::all_submitted, deadline);
    });
    if (error == -ETIME) break;
    if (error == 0) error = retry_on(-ENOMEM, [&] { return device().submit(*batch.next()); });
    if (error != 0) return error;
  }
  return 0;
}

int Queue::start_thread() {
  const auto run = [](void* queue) -> void* {
    static_cast<Queue*>(queue)->work_off_backlog();
    return nullptr;
  };
  const SignalsBlocked blocked;
  pthread_t thread{};
  // With default attributes it can fail only for want of resources.
  if (pthread_create(&thread, nullptr, run, this) != 0) return -ENOMEM;
  thread_ = thread;
  return 0;
}

void Queue::work_off_backlog() {
  std::unique_lock lock(mutex_);
  while (true) {
    backlog_changed_.wait(lock, [&] { return stopping_ || !backlog_.empty(); });
    if (stopping_) return;
    Batch& batch = *backlog_.front();
    lock.unlock();
    const int error = submit_ready(batch, drm::now() + kWaitSliceNanoseconds);
    if (error != 0) device().mark_lost("take a submission", error);
    lock.lock();
    if (error != 0 || !batch.next()) retired_.push_back(backlog_.pop_front());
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
