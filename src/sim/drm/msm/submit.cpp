// msm's submit queues and submissions.
#include "sim/adreno/command_processor.h"
#include "sim/drm/msm/device.h"

namespace scoria::sim::adreno {

struct SubmitQueue {
  SubmitQueue(const Gpu& gpu, QueueEnvironment& environment, uint32_t priority,
              std::atomic<bool>& faulted)
      : processor(gpu, environment.statistics),
        queue(environment, fmt::format("a submit queue of priority {}", priority), faulted) {}

  CommandProcessor processor;
  Queue queue;
};

namespace {

constexpr uint32_t kSubmitFlags =
    msm::kPipeMask | msm::kSubmitNoImplicitSync | msm::kSubmitSyncobjIn | msm::kSubmitSyncobjOut;
constexpr uint32_t kLargestIbDwords = (1 << 20) - 1;

struct CommandSubmission final : Submission {
  void run(Job& job, uint64_t /*sequence*/) override { processor->run(commands, job); }

  CommandProcessor* processor = nullptr;
  std::vector<CommandBuffer> commands;
};

CommandBuffer locate(const msm::SubmitCommand& command,
                     std::span<const std::shared_ptr<MsmBuffer>> buffers) {
  if (command.type != msm::kCommandBuffer || command.relocation_count != 0) {
    refuse(EINVAL, "only plain command buffers without relocations are simulated");
  }
  if (command.bo_index >= buffers.size()) {
    refuse(EINVAL, "commands lie in entry {} of a list of {}", command.bo_index, buffers.size());
  }
  const MsmBuffer& buffer = *buffers[command.bo_index];
  if (command.size == 0 || command.size % 4 != 0 || command.size / 4 > kLargestIbDwords ||
      uint64_t{command.offset} + command.size > buffer.size()) {
    refuse(EINVAL, "{} bytes from offset {:#x} are not an IB in a buffer of {} bytes", command.size,
           command.offset, buffer.size());
  }
  return {buffer.address + command.offset, command.size / 4};
}

// The kernel looks at the array only if the submission has its flag.
std::span<const msm::SubmitSyncobj> sync_points(const msm::GemSubmit& argument, uint32_t flag,
                                                uint64_t pointer, uint32_t count) {
  if (!(argument.flags & flag)) return {};
  if (argument.syncobj_stride != sizeof(msm::SubmitSyncobj)) {
    refuse(EINVAL, "its sync objects are {} bytes apart", argument.syncobj_stride);
  }
  const auto points = user_array<const msm::SubmitSyncobj>(pointer, count);
  for (const msm::SubmitSyncobj& point : points) refuse_unknown_flags(point.flags, 0);
  return points;
}

int64_t deadline_of(const msm::WaitFence& wait) {
  constexpr int64_t kSecond = 1'000'000'000;
  if (wait.deadline_seconds >= INT64_MAX / kSecond - 1) return INT64_MAX;
  return std::max<int64_t>(wait.deadline_seconds, 0) * kSecond +
         std::clamp<int64_t>(wait.deadline_nanoseconds, 0, kSecond);
}

}  // namespace

void MsmDevice::create_queue(msm::SubmitQueueNew& argument) {
  // The one flag allows preemption, and drivers try it to learn whether the kernel has that.
  if (argument.flags != 0) refuse_quietly(EINVAL);
  if (argument.priority >= kPriorities)
    refuse(EINVAL, "there is no priority {}", argument.priority);
  argument.id =
      queues_.add(std::make_shared<SubmitQueue>(gpu_, environment_, argument.priority, faulted_));
}

void MsmDevice::close_queue(uint32_t& id) { queues_.remove(id, ENOENT); }

std::shared_ptr<SubmitQueue> MsmDevice::queue(uint32_t id) {
  if (id != 0) return queues_.get(id);
  const std::lock_guard lock(mutex_);
  if (!default_queue_) {
    default_queue_ = std::make_shared<SubmitQueue>(gpu_, environment_, kPriorities / 2, faulted_);
  }
  return default_queue_;
}

MsmDevice::BufferList MsmDevice::read_list(const msm::GemSubmit& argument) {
  constexpr uint32_t kUses = msm::kSubmitBoRead | msm::kSubmitBoWrite;
  BufferList buffers;
  for (const auto& entry : user_array<const msm::SubmitBo>(argument.bos, argument.bo_count)) {
    refuse_unknown_flags(entry.flags, kUses | msm::kSubmitBoDump);
    if (!(entry.flags & kUses)) refuse(EINVAL, "buffer {} is listed for no use", entry.handle);
    buffers.push_back(std::static_pointer_cast<MsmBuffer>(buffers_.get(entry.handle, EINVAL)));
    if (buffers.back()->address == 0) refuse(EINVAL, "buffer {} has no address", entry.handle);
  }
  return buffers;
}

void MsmDevice::submit(msm::GemSubmit& argument) {
  if (argument.padding != 0) refuse(EINVAL, "a reserved field is not zero");
  refuse_unknown_flags(argument.flags, kSubmitFlags);
  const uint32_t pipe = argument.flags & msm::kPipeMask;
  if (pipe != msm::kPipe3d) refuse(EINVAL, "there is no pipe {:#x}", pipe);
  const std::shared_ptr<SubmitQueue> target = queue(argument.queue);
  auto work = std::make_unique<CommandSubmission>();
  work->processor = &target->processor;
  for (const msm::SubmitSyncobj& wait :
       sync_points(argument, msm::kSubmitSyncobjIn, argument.waits, argument.wait_count)) {
    work->dependencies.merge(sync_objects_.fence_of(wait.handle, wait.point, 0));
  }
  std::vector<SyncObjects::Target> signals;
  for (const msm::SubmitSyncobj& signal :
       sync_points(argument, msm::kSubmitSyncobjOut, argument.signals, argument.signal_count)) {
    signals.push_back(sync_objects_.signal_of(signal.handle, signal.point));
  }

  const std::lock_guard lock(mutex_);
  const BufferList buffers = read_list(argument);
  for (const auto& listed : buffers) work->resident.push_back(listed.get());
  std::sort(work->resident.begin(), work->resident.end());
  if (std::adjacent_find(work->resident.begin(), work->resident.end()) != work->resident.end()) {
    refuse(EINVAL, "it lists a buffer twice");
  }
  for (const auto& command :
       user_array<const msm::SubmitCommand>(argument.commands, argument.command_count)) {
    work->commands.push_back(locate(command, buffers));
  }

  const uint64_t sequence = target->queue.submit(std::move(work));
  argument.fence = static_cast<uint32_t>(sequence);
  after_queueing([&] {
    const Fence done = target->queue.fence(sequence);
    for (const SyncObjects::Target& signal : signals) SyncObjects::put(signal, done);
    for (const auto& listed : buffers) listed->last_use.merge(done);
  });
}

void MsmDevice::wait_for_fence(msm::WaitFence& argument) {
  refuse_unknown_flags(argument.flags, 0);
  const std::shared_ptr<SubmitQueue> target = queue(argument.queue);
  if (argument.fence > target->queue.last_submitted()) {
    refuse(EINVAL, "there is no submission {}", argument.fence);
  }
  if (!wait_for(target->queue.fence(argument.fence), deadline_of(argument))) {
    refuse_quietly(ETIMEDOUT);
  }
}

}  // namespace scoria::sim::adreno
