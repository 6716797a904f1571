// The ioctls that every DRM driver has. Each function returns 0 or a negative errno.
#pragma once

#include <cstdint>
#include <span>

#include "drm/kernel.h"

namespace scoria::drm {

// Repeats an ioctl that a signal or a busy kernel cut short.
int call(Kernel& kernel, unsigned long request, void* argument);

struct DriverVersion {
  char name[32] = {};
  int major = 0;
  int minor = 0;
};

int query_version(Kernel& kernel, DriverVersion& version);
bool has_timeline_syncobjs(Kernel& kernel);
void close_buffer(Kernel& kernel, uint32_t handle);

// A point on a timeline sync object, laid out as the submit ioctls of amdgpu and msm take it.
struct SyncPoint {
  uint32_t syncobj = 0;
  uint32_t flags = 0;
  uint64_t value = 0;  // Never 0 on its way to the kernel, where that means a binary object.
};

enum class WaitFor : uint8_t {
  all_signaled,
  any_signaled,
  all_submitted,  // Something that will signal each point has reached the kernel.
};

int create_syncobj(Kernel& kernel, uint32_t& syncobj);
void destroy_syncobj(Kernel& kernel, uint32_t syncobj);
int signal_point(Kernel& kernel, SyncPoint point);
int query_syncobj(Kernel& kernel, uint32_t syncobj, uint64_t& value);

// Nanoseconds on the clock that deadlines use.
int64_t now();

// Returns -ETIME at the deadline. A wait for any of very many points may notice some of them only
// when it is called again.
int wait_for_points(Kernel& kernel, std::span<const SyncPoint> points, WaitFor condition,
                    int64_t deadline);

// How the kernel's structs hold a pointer.
inline uint64_t user_pointer(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

}  // namespace scoria::drm
