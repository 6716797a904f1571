#pragma once

#include <drm.h>

#include "sim/drm/ioctl.h"
#include "sim/drm/sync_object.h"

namespace scoria::sim {

// The sync objects of one open device, and their ioctls.
class SyncObjects {
 public:
  // Where a submission is to put its fence.
  struct Target {
    std::shared_ptr<SyncObject> object;
    uint64_t point;
  };

  // False if the request is not about sync objects.
  bool serve(Request& request);

  // `flags` may ask to wait a few seconds for the point to be submitted.
  Fence fence_of(uint32_t handle, uint64_t point, uint32_t flags);
  Target signal_of(uint32_t handle, uint64_t point) {
    return {handles_.get(handle, EINVAL), point};
  }
  static void put(const Target& target, const Fence& fence);

  size_t count() { return handles_.count(); }

 private:
  void create(drm_syncobj_create& argument);
  void destroy(drm_syncobj_destroy& argument);
  void to_descriptor(drm_syncobj_handle& argument);
  void from_descriptor(drm_syncobj_handle& argument);
  void wait(drm_syncobj_wait& argument);
  void wait_timeline(drm_syncobj_timeline_wait& argument);
  void reset(drm_syncobj_array& argument);
  void signal(drm_syncobj_array& argument);
  void signal_timeline(drm_syncobj_timeline_array& argument);
  void query(drm_syncobj_timeline_array& argument);
  void transfer(drm_syncobj_transfer& argument);

  Target target(uint32_t handle, uint64_t point) { return {handles_.get(handle), point}; }
  // `points` may be null, for zeros.
  std::vector<Target> targets(uint64_t handles, uint64_t points, uint32_t count);

  Handles<SyncObject> handles_{"sync object", ENOENT};
};

// Serves an ioctl on a sync file. Returns 0, or a negative errno.
int sync_file_ioctl(const SyncFile& file, unsigned long request, void* argument);

}  // namespace scoria::sim
