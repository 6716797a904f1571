#include "sim/drm/sync_objects.h"

#include <linux/sync_file.h>

#include "sim/core/clock.h"

namespace scoria::sim {
namespace {

constexpr uint32_t kWaitAll = DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL;
constexpr uint32_t kWaitForSubmit = DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT;
constexpr uint32_t kWaitAvailable = DRM_SYNCOBJ_WAIT_FLAGS_WAIT_AVAILABLE;
constexpr int64_t kSubmitPatienceNanoseconds = 5'000'000'000;

// Returns the index of the first target that is ready.
uint32_t wait_for_targets(const std::vector<SyncObjects::Target>& targets, uint32_t flags,
                          int64_t deadline) {
  std::unique_lock lock(sync_domain().mutex);
  std::deque<SyncObject::Watch> watches;
  for (const SyncObjects::Target& target : targets) {
    watches.emplace_back(target.object, target.point);
    if (!watches.back().fence() && !(flags & (kWaitForSubmit | kWaitAvailable))) {
      refuse_quietly(EINVAL);
    }
  }
  const auto is_ready = [&](const SyncObject::Watch& watch) {
    const std::optional<Fence>& fence = watch.fence();
    return fence && ((flags & kWaitAvailable) || fence->is_signalled());
  };
  const bool in_time = sync_domain().wait(lock, deadline, [&] {
    return flags & kWaitAll ? std::all_of(watches.begin(), watches.end(), is_ready)
                            : std::any_of(watches.begin(), watches.end(), is_ready);
  });
  if (!in_time) refuse_quietly(ETIME);
  return std::find_if(watches.begin(), watches.end(), is_ready) - watches.begin();
}

}  // namespace

bool SyncObjects::serve(Request& request) {
  switch (request.number()) {
#define SCORIA_SERVE(name, handler)                     \
  case _IOC_NR(DRM_IOCTL_##name):                       \
    request.serve(#name, *this, &SyncObjects::handler); \
    return true;
    SCORIA_SERVE(SYNCOBJ_CREATE, create)
    SCORIA_SERVE(SYNCOBJ_DESTROY, destroy)
    SCORIA_SERVE(SYNCOBJ_HANDLE_TO_FD, to_descriptor)
    SCORIA_SERVE(SYNCOBJ_FD_TO_HANDLE, from_descriptor)
    SCORIA_SERVE(SYNCOBJ_WAIT, wait)
    SCORIA_SERVE(SYNCOBJ_TIMELINE_WAIT, wait_timeline)
    SCORIA_SERVE(SYNCOBJ_RESET, reset)
    SCORIA_SERVE(SYNCOBJ_SIGNAL, signal)
    SCORIA_SERVE(SYNCOBJ_TIMELINE_SIGNAL, signal_timeline)
    SCORIA_SERVE(SYNCOBJ_QUERY, query)
    SCORIA_SERVE(SYNCOBJ_TRANSFER, transfer)
#undef SCORIA_SERVE
    default:
      return false;
  }
}

Fence SyncObjects::fence_of(uint32_t handle, uint64_t point, uint32_t flags) {
  refuse_unknown_flags(flags, kWaitForSubmit);
  std::unique_lock lock(sync_domain().mutex);
  const SyncObject::Watch watch(handles_.get(handle), point);
  const std::optional<Fence>& fence = watch.fence();
  if (flags & kWaitForSubmit) {
    sync_domain().wait(lock, monotonic_nanoseconds() + kSubmitPatienceNanoseconds,
                       [&] { return fence.has_value(); });
  }
  if (!fence) {
    refuse(flags & kWaitForSubmit ? ETIME : EINVAL,
           "nothing has been submitted that signals point {} of sync object {}", point, handle);
  }
  return *fence;
}

void SyncObjects::put(const Target& target, const Fence& fence) {
  const std::lock_guard lock(sync_domain().mutex);
  target.object->put(target.point, fence);
}

std::vector<SyncObjects::Target> SyncObjects::targets(uint64_t handles, uint64_t points,
                                                      uint32_t count) {
  if (count == 0) refuse(EINVAL, "no handles");
  std::vector<Target> found;
  for (const uint32_t handle : user_array<uint32_t>(handles, count)) {
    found.push_back(target(handle, points ? user_array<uint64_t>(points, count)[found.size()] : 0));
  }
  return found;
}

void SyncObjects::create(drm_syncobj_create& argument) {
  refuse_unknown_flags(argument.flags, DRM_SYNCOBJ_CREATE_SIGNALED);
  const auto object = std::make_shared<SyncObject>();
  if (argument.flags & DRM_SYNCOBJ_CREATE_SIGNALED) put({object, 0}, Fence());
  argument.handle = handles_.add(object);
}

void SyncObjects::destroy(drm_syncobj_destroy& argument) {
  refuse_unknown_flags(argument.pad, 0);
  handles_.remove(argument.handle);
}

void SyncObjects::to_descriptor(drm_syncobj_handle& argument) {
  refuse_unknown_flags(argument.pad, 0);
  refuse_unknown_flags(argument.flags, DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE);
  argument.fd = argument.flags
                    ? export_object(std::make_shared<SyncFile>(fence_of(argument.handle, 0, 0)))
                    : export_object(handles_.get(argument.handle));
  if (argument.fd < 0) refuse_quietly(-argument.fd);
}

void SyncObjects::from_descriptor(drm_syncobj_handle& argument) {
  refuse_unknown_flags(argument.pad, 0);
  refuse_unknown_flags(argument.flags, DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE);
  if (argument.flags) {
    const auto file = find_exported<SyncFile>(argument.fd);
    if (!file) refuse(EINVAL, "file {} is not a sync file of this process", argument.fd);
    put(target(argument.handle, 0), file->fence);
  } else {
    const auto object = find_exported<SyncObject>(argument.fd);
    if (!object) refuse(EINVAL, "file {} is not a sync object of this process", argument.fd);
    argument.handle = handles_.add(object);
  }
}

void SyncObjects::wait(drm_syncobj_wait& argument) {
  refuse_unknown_flags(argument.flags, kWaitAll | kWaitForSubmit);
  argument.first_signaled = wait_for_targets(targets(argument.handles, 0, argument.count_handles),
                                             argument.flags, argument.timeout_nsec);
}

void SyncObjects::wait_timeline(drm_syncobj_timeline_wait& argument) {
  refuse_unknown_flags(argument.flags, kWaitAll | kWaitForSubmit | kWaitAvailable);
  argument.first_signaled =
      wait_for_targets(targets(argument.handles, argument.points, argument.count_handles),
                       argument.flags, argument.timeout_nsec);
}

void SyncObjects::reset(drm_syncobj_array& argument) {
  refuse_unknown_flags(argument.pad, 0);
  const std::lock_guard lock(sync_domain().mutex);
  for (const Target& each : targets(argument.handles, 0, argument.count_handles)) {
    each.object->reset();
  }
}

void SyncObjects::signal(drm_syncobj_array& argument) {
  refuse_unknown_flags(argument.pad, 0);
  for (const Target& each : targets(argument.handles, 0, argument.count_handles)) {
    put(each, Fence());
  }
}

void SyncObjects::signal_timeline(drm_syncobj_timeline_array& argument) {
  refuse_unknown_flags(argument.flags, 0);
  for (const Target& each : targets(argument.handles, argument.points, argument.count_handles)) {
    put(each, Fence());
  }
}

void SyncObjects::query(drm_syncobj_timeline_array& argument) {
  refuse_unknown_flags(argument.flags, DRM_SYNCOBJ_QUERY_FLAGS_LAST_SUBMITTED);
  uint64_t* point = user_array<uint64_t>(argument.points, argument.count_handles).data();
  const std::lock_guard lock(sync_domain().mutex);
  for (const Target& each : targets(argument.handles, 0, argument.count_handles)) {
    *point++ = argument.flags ? each.object->last_submitted() : each.object->last_signalled();
  }
}

void SyncObjects::transfer(drm_syncobj_transfer& argument) {
  refuse_unknown_flags(argument.pad, 0);
  const Target to = target(argument.dst_handle, argument.dst_point);
  put(to, fence_of(argument.src_handle, argument.src_point, argument.flags));
}

int sync_file_ioctl(const SyncFile& file, unsigned long request, void* argument) {
  if (request != SYNC_IOC_FILE_INFO && request != SYNC_IOC_MERGE) return -ENOTTY;
  if (!argument) return -EFAULT;
  if (request == SYNC_IOC_FILE_INFO) {
    *static_cast<sync_file_info*>(argument) = {.name = "scoria-sim", .status = file.is_ready()};
    return 0;
  }
  auto& merge = *static_cast<sync_merge_data*>(argument);
  const auto other = find_exported<SyncFile>(merge.fd2);
  if (!other) return -ENOENT;
  Fence both = file.fence;
  both.merge(other->fence);
  merge.fence = export_object(std::make_shared<SyncFile>(std::move(both)));
  return std::min(merge.fence, 0);
}

}  // namespace scoria::sim
