// The amdgpu kernel driver. Its ioctls are in info.cpp, memory.cpp and submit.cpp.
#pragma once

#include <amdgpu_drm.h>

#include "amd/hw/gpu.h"
#include "sim/drm/device.h"

namespace scoria::sim::amd {

using scoria::amd::Gpu;

constexpr uint32_t kPciRevision = 0xc0;
constexpr uint64_t kVramBytes = uint64_t{4} << 30;
constexpr uint64_t kGttBytes = uint64_t{4} << 30;

// The kernel keeps the two ends of the address space to itself.
constexpr uint64_t kReservedAddresses = uint64_t{2} << 20;
constexpr uint64_t kLowHalfEnd = uint64_t{1} << (kAddressBits - 1);
constexpr uint64_t kHighHalfBegin = -kLowHalfEnd;
constexpr uint64_t kHighHalfEnd = -kReservedAddresses;

// Zero for the kinds of ring that are not simulated.
constexpr uint32_t ring_count(uint32_t ip_type) {
  return ip_type == AMDGPU_HW_IP_GFX ? 1 : ip_type == AMDGPU_HW_IP_COMPUTE ? 4 : 0;
}

struct HeapUsage {
  std::atomic<uint64_t> vram = 0;
  std::atomic<uint64_t> gtt = 0;
};

class AmdgpuBuffer : public Buffer {
 public:
  AmdgpuBuffer(const drm_amdgpu_gem_create_in& how, uint64_t size,
               std::shared_ptr<HeapUsage> usage);
  AmdgpuBuffer(std::byte* bytes, uint64_t size);
  ~AmdgpuBuffer() override;

  const drm_amdgpu_gem_create_in created;
  decltype(drm_amdgpu_gem_metadata::data) metadata = {};  // Under the sync domain's lock.
  Fence last_use;                                         // Likewise.

 private:
  std::atomic<uint64_t>& heap() const;

  std::shared_ptr<HeapUsage> usage_;
};

class Context;
struct ParsedSubmission;

class AmdgpuDevice final : public Device {
 public:
  AmdgpuDevice(const Gpu& gpu, const Options& options);

 private:
  using BufferList = std::vector<std::shared_ptr<AmdgpuBuffer>>;

  bool serve_driver(Request& request) override;

  void get_info(drm_amdgpu_info& argument);

  std::shared_ptr<AmdgpuBuffer> buffer(uint32_t handle);
  void create_buffer(drm_amdgpu_gem_create& argument);
  void borrow_memory(drm_amdgpu_gem_userptr& argument);
  void get_mmap_offset(drm_amdgpu_gem_mmap& argument);
  void access_metadata(drm_amdgpu_gem_metadata& argument);
  void wait_for_buffer(drm_amdgpu_gem_wait_idle& argument);
  Mapping make_mapping(const drm_amdgpu_gem_va& argument);
  void change_mapping(drm_amdgpu_gem_va& argument);
  BufferList read_list(const drm_amdgpu_bo_list_in& list);
  void change_list(drm_amdgpu_bo_list& argument);

  void change_context(drm_amdgpu_ctx& argument);
  void read_chunk(const drm_amdgpu_cs_chunk& chunk, ParsedSubmission& parsed);
  void submit(drm_amdgpu_cs& argument);
  void wait_for_submission(drm_amdgpu_wait_cs& argument);

  const Gpu& gpu_;
  const std::shared_ptr<HeapUsage> usage_ = std::make_shared<HeapUsage>();
  Handles<BufferList> lists_{"buffer list", ENOENT};
  Handles<Context> contexts_{"context", EINVAL};
};

// amdgpu's deadlines are unsigned, and the upper half of them means never.
constexpr int64_t deadline_of(uint64_t timeout) {
  return static_cast<int64_t>(std::min<uint64_t>(timeout, INT64_MAX));
}

}  // namespace scoria::sim::amd
