#include "sim/drm/device.h"

#include <cinttypes>
#include <cstdio>
#include <mutex>
#include <set>

#include "sim/core/immortal.h"
#include "util/environment.h"

namespace scoria::sim {
namespace {

// The caller learns the length from a first call without a buffer.
void copy_text(std::string_view text, char* to, __kernel_size_t& length) {
  if (to) text.copy(to, length);
  length = text.size();
}

void get_capability(drm_get_cap& argument) {
  switch (argument.capability) {
    case DRM_CAP_TIMESTAMP_MONOTONIC:
    case DRM_CAP_SYNCOBJ:
    case DRM_CAP_SYNCOBJ_TIMELINE:
      argument.value = 1;
      break;
    case DRM_CAP_PRIME:
      argument.value = 0;
      break;
    default:
      refuse_quietly(EOPNOTSUPP);
  }
}

int log_refusal(const char* request, const Refusal& refusal) {
  if (!refusal.cause.empty()) {
    std::fprintf(stderr, "scoria-sim: %s refused: %s\n", request, refusal.cause.c_str());
  }
  return refusal.error;
}

void print(const Statistics& statistics) {
  if (statistics.submissions == 0) return;
  std::fprintf(stderr,
               "scoria-sim: %" PRIu64 " submissions, %" PRIu64 " dispatches, %" PRIu64
               " instructions and packets\n",
               statistics.submissions.load(), statistics.dispatches.load(),
               statistics.steps.load());
}

// The devices whose statistics are still to be printed.
struct Unreported {
  std::mutex mutex;
  std::set<const Device*> devices;
};

Unreported& unreported() {
  static Immortal<Unreported> immortal;
  return immortal.value;
}

// Many programs exit with their device open.
[[gnu::destructor]] void report_open_devices() {
  const std::lock_guard lock(unreported().mutex);
  for (const Device* device : unreported().devices) print(device->statistics());
  unreported().devices.clear();
}

}  // namespace

Device::Device(const DriverVersion& version, const Options& options)
    : environment_{options}, version_(version), failures_(read_variable("SCORIA_SIM")) {
  if (!options.stats) return;
  const std::lock_guard lock(unreported().mutex);
  unreported().devices.insert(this);
}

Device::~Device() {
  if (!environment_.options.stats) return;
  const std::lock_guard lock(unreported().mutex);
  if (unreported().devices.erase(this) > 0) print(statistics());
  if (buffers_.count() + sync_objects_.count() == 0) return;
  std::fprintf(stderr, "scoria-sim: left open were %zu buffers and %zu sync objects\n",
               buffers_.count(), sync_objects_.count());
}

int Device::ioctl(unsigned long request, void* argument) noexcept {
  if (_IOC_TYPE(request) != DRM_IOCTL_BASE) return -ENOTTY;
  Request call(request, argument, failures_);
  try {
    if (!serve(call)) refuse(EINVAL, "number {:#x} is not simulated", call.number());
    return 0;
  } catch (const Refusal& refusal) {
    return -log_refusal(call.name(), refusal);
  } catch (const std::exception&) {
    return -ENOMEM;  // Of the heap, or for a thread.
  }
}

void* Device::mmap(uint64_t offset, size_t size) noexcept {
  try {
    if (const int error = failures_.error_for("mmap")) refuse_quietly(error);
    if (offset % kLargestBuffer != 0) refuse(EINVAL, "no buffer starts at offset {:#x}", offset);
    return buffers_.get(offset / kLargestBuffer)->map_again(size);
  } catch (const Refusal& refusal) {
    log_refusal("mmap", refusal);
    return nullptr;
  } catch (const std::exception&) {
    return nullptr;
  }
}

bool Device::serve(Request& request) {
  switch (request.number()) {
    case _IOC_NR(DRM_IOCTL_VERSION):
      request.serve("VERSION", *this, &Device::get_version);
      return true;
    case _IOC_NR(DRM_IOCTL_GET_CAP):
      request.serve<drm_get_cap>("GET_CAP", get_capability);
      return true;
    case _IOC_NR(DRM_IOCTL_GEM_CLOSE):
      request.serve("GEM_CLOSE", *this, &Device::close_buffer);
      return true;
    case _IOC_NR(DRM_IOCTL_GET_CLIENT):
      refuse_quietly(EACCES);  // As on any render node.
    case _IOC_NR(DRM_IOCTL_PRIME_HANDLE_TO_FD):
    case _IOC_NR(DRM_IOCTL_PRIME_FD_TO_HANDLE):
      refuse(ENOSYS, "sharing buffers through PRIME is not simulated");
    default:
      return sync_objects_.serve(request) || serve_driver(request);
  }
}

void Device::get_version(drm_version& argument) {
  argument.version_major = version_.major;
  argument.version_minor = version_.minor;
  argument.version_patchlevel = 0;
  copy_text(version_.name, argument.name, argument.name_len);
  copy_text("0", argument.date, argument.date_len);
  copy_text("Scoria simulator", argument.desc, argument.desc_len);
}

void Device::close_buffer(drm_gem_close& argument) {
  const std::shared_ptr<Buffer> buffer = buffers_.remove(argument.handle);
  // Usually it has been unmapped, which spares the search.
  if (buffer.use_count() > 1) environment_.address_space.unmap_all_of(buffer.get());
}

}  // namespace scoria::sim
