// The msm kernel driver. Its ioctls are in device.cpp, memory.cpp and submit.cpp.
#pragma once

#include <map>

#include "adreno/hw/gpu.h"
#include "drm/msm.h"
#include "sim/drm/device.h"

namespace scoria::sim::adreno {

namespace msm = drm::msm;
using scoria::adreno::Gpu;

constexpr uint64_t kFirstAddress = uint64_t{4} << 30;
constexpr uint64_t kAddressSpaceBytes = uint64_t{16} << 30;
constexpr uint32_t kPriorities = 3;

struct MsmBuffer : Buffer {
  MsmBuffer(uint64_t size, Access permitted) : Buffer(size), access(permitted) {}

  const Access access;
  // These two are under the device's lock.
  uint64_t address = 0;
  Fence last_use;
};

struct SubmitQueue;

class MsmDevice final : public Device {
 public:
  MsmDevice(const Gpu& gpu, const Options& options);

 private:
  using BufferList = std::vector<std::shared_ptr<MsmBuffer>>;

  // Where a buffer is bound. It stays there after it is closed, while a submission holds it.
  struct Binding {
    uint64_t address;
    std::weak_ptr<MsmBuffer> buffer;
  };

  bool serve_driver(Request& request) override;
  void get_param(msm::GetParam& argument);
  uint64_t param_value(msm::Param param) const;

  std::shared_ptr<MsmBuffer> buffer(uint32_t handle);
  void create_buffer(msm::GemNew& argument);
  void access_info(msm::GemInfo& argument);
  void bind(const std::shared_ptr<MsmBuffer>& buffer, uint64_t address);
  void unbind(MsmBuffer& buffer);

  void create_queue(msm::SubmitQueueNew& argument);
  void close_queue(uint32_t& id);
  std::shared_ptr<SubmitQueue> queue(uint32_t id);
  BufferList read_list(const msm::GemSubmit& argument);
  void submit(msm::GemSubmit& argument);
  void wait_for_fence(msm::WaitFence& argument);

  const Gpu& gpu_;
  std::atomic<bool> faulted_ = false;
  std::mutex mutex_;
  std::map<uint64_t, Binding> bindings_;        // By their ends.
  std::shared_ptr<SubmitQueue> default_queue_;  // Number 0, which every file has.
  Handles<SubmitQueue> queues_{"submit queue", ENOENT};
};

}  // namespace scoria::sim::adreno
