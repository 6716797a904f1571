#pragma once

#include <drm.h>

#include "drm/kernel.h"
#include "sim/drm/buffer.h"
#include "sim/drm/ioctl.h"
#include "sim/drm/queue.h"
#include "sim/drm/sync_objects.h"

namespace scoria::sim {

struct DriverVersion {
  std::string_view name;
  int major;
  int minor;
};

// One open file of a simulated render node: what DRM does for every kernel driver. A driver derives
// from it, and owns the queues so that they stop before any of this goes away.
class Device : public drm::Kernel {
 public:
  ~Device() override;

  int ioctl(unsigned long request, void* argument) noexcept final;
  void* mmap(uint64_t offset, size_t size) noexcept final;
  void set_code_names(const drm::CodeNames* names) noexcept final {
    environment_.code_names = names;
  }

  const Statistics& statistics() const { return environment_.statistics; }

 protected:
  Device(const DriverVersion& version, const Options& options);

  // Serves a request from DRM_COMMAND_BASE on. False if it is unknown.
  virtual bool serve_driver(Request& request) = 0;

  // What mmap() takes for the buffer. No buffer may be larger than kLargestBuffer.
  static constexpr uint64_t kLargestBuffer = uint64_t{1} << 36;
  static uint64_t mmap_offset(uint32_t handle) { return handle * kLargestBuffer; }

  QueueEnvironment environment_;
  Handles<Buffer> buffers_{"buffer", ENOENT};
  SyncObjects sync_objects_;

 private:
  bool serve(Request& request);
  void get_version(drm_version& argument);
  void close_buffer(drm_gem_close& argument);

  DriverVersion version_;
  Failures failures_;
};

}  // namespace scoria::sim
