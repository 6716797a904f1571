#include "drm/calls.h"

#include <drm.h>

#include <algorithm>
#include <cerrno>
#include <ctime>

namespace scoria::drm {
namespace {

// The wait ioctl takes two arrays, which are built on the stack.
constexpr size_t kPointsPerWait = 256;

uint32_t wait_flags(WaitFor condition) {
  uint32_t flags = DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT;
  if (condition != WaitFor::any_signaled) flags |= DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL;
  if (condition == WaitFor::all_submitted) flags |= DRM_SYNCOBJ_WAIT_FLAGS_WAIT_AVAILABLE;
  return flags;
}

int wait_once(Kernel& kernel, std::span<const SyncPoint> points, WaitFor condition,
              int64_t deadline) {
  uint32_t handles[kPointsPerWait];
  uint64_t values[kPointsPerWait];
  for (size_t i = 0; i < points.size(); ++i) {
    handles[i] = points[i].syncobj;
    values[i] = points[i].value;
  }
  drm_syncobj_timeline_wait wait{.handles = user_pointer(handles),
                                 .points = user_pointer(values),
                                 .timeout_nsec = deadline,
                                 .count_handles = static_cast<uint32_t>(points.size()),
                                 .flags = wait_flags(condition)};
  return call(kernel, DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT, &wait);
}

}  // namespace

int call(Kernel& kernel, unsigned long request, void* argument) {
  int result = 0;
  do {
    result = kernel.ioctl(request, argument);
  } while (result == -EINTR || result == -EAGAIN);
  return result;
}

int query_version(Kernel& kernel, DriverVersion& version) {
  version = {};
  drm_version reply{.name_len = sizeof(version.name) - 1, .name = version.name};
  const int result = call(kernel, DRM_IOCTL_VERSION, &reply);
  version.major = reply.version_major;
  version.minor = reply.version_minor;
  return result;
}

bool has_timeline_syncobjs(Kernel& kernel) {
  drm_get_cap capability{.capability = DRM_CAP_SYNCOBJ_TIMELINE};
  return call(kernel, DRM_IOCTL_GET_CAP, &capability) == 0 && capability.value != 0;
}

void close_buffer(Kernel& kernel, uint32_t handle) {
  drm_gem_close close{.handle = handle};
  call(kernel, DRM_IOCTL_GEM_CLOSE, &close);
}

int create_syncobj(Kernel& kernel, uint32_t& syncobj) {
  drm_syncobj_create create{};
  const int result = call(kernel, DRM_IOCTL_SYNCOBJ_CREATE, &create);
  if (result == 0) syncobj = create.handle;
  return result;
}

void destroy_syncobj(Kernel& kernel, uint32_t syncobj) {
  drm_syncobj_destroy destroy{.handle = syncobj};
  call(kernel, DRM_IOCTL_SYNCOBJ_DESTROY, &destroy);
}

int signal_point(Kernel& kernel, SyncPoint point) {
  drm_syncobj_timeline_array array{.handles = user_pointer(&point.syncobj),
                                   .points = user_pointer(&point.value),
                                   .count_handles = 1};
  return call(kernel, DRM_IOCTL_SYNCOBJ_TIMELINE_SIGNAL, &array);
}

int query_syncobj(Kernel& kernel, uint32_t syncobj, uint64_t& value) {
  drm_syncobj_timeline_array array{
      .handles = user_pointer(&syncobj), .points = user_pointer(&value), .count_handles = 1};
  return call(kernel, DRM_IOCTL_SYNCOBJ_QUERY, &array);
}

int64_t now() {
  constexpr int64_t kNanosecondsPerSecond = 1'000'000'000;
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * kNanosecondsPerSecond + time.tv_nsec;
}

int wait_for_points(Kernel& kernel, std::span<const SyncPoint> points, WaitFor condition,
                    int64_t deadline) {
  const bool any = condition == WaitFor::any_signaled;
  const int undecided = any ? -ETIME : 0;
  int result = 0;
  while (!points.empty()) {
    const auto group = points.first(std::min(points.size(), kPointsPerWait));
    points = points.subspan(group.size());
    result = wait_once(kernel, group, condition, any && !points.empty() ? 0 : deadline);
    if (result != undecided) break;
  }
  return result;
}

}  // namespace scoria::drm
