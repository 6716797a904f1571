// The part of the msm kernel driver's interface that Scoria uses or simulates. The msm_drm.h that
// distributions ship with libdrm is too old to hold it.
#pragma once

#include <drm.h>

#include <cstdint>

namespace scoria::drm::msm {

constexpr uint32_t kPipe3d = 0x10;
constexpr uint32_t kPipeMask = 0xffff;

enum class Param : uint32_t {
  gpu_id = 0x01,
  gmem_size = 0x02,
  chip_id = 0x03,
  timestamp = 0x05,
  gmem_base = 0x06,
  priorities = 0x07,
  faults = 0x09,  // Those of this file's address space, and hangs of the whole GPU.
  suspends = 0x0a,
  va_start = 0x0e,
  va_size = 0x0f,
  highest_bank_bit = 0x10,
  ubwc_swizzle = 0x12,    // A bit for each level of bank swizzling.
  macrotile_mode = 0x13,  // 0 for four channels, 1 for eight.
};

struct GetParam {
  uint32_t pipe;
  Param param;
  uint64_t value;
  uint32_t length;
  uint32_t padding;
};

constexpr uint32_t kBoGpuReadOnly = 0x2;
constexpr uint32_t kBoCached = 0x10000;
constexpr uint32_t kBoWriteCombined = 0x20000;
constexpr uint32_t kBoCachedCoherent = 0x80000;

// The kernel keeps only 32 bits of a size, and then rounds that up to pages of at most 64 KiB.
constexpr uint64_t kLargestBufferBytes = 0xffff'0000;

struct GemNew {
  uint64_t size;
  uint32_t flags;
  uint32_t handle;
};

enum class Info : uint32_t {
  get_offset = 0,
  set_name = 2,
  set_iova = 4,  // Binds the buffer at that GPU address, or unbinds it if that is 0.
};

struct GemInfo {
  uint32_t handle;
  Info info;
  uint64_t value;
  uint32_t length;
  uint32_t padding;
};

constexpr uint32_t kCommandBuffer = 1;

struct SubmitCommand {
  uint32_t type;
  uint32_t bo_index;  // In the submission's list.
  uint32_t offset;
  uint32_t size;
  uint32_t padding;
  uint32_t relocation_count;
  uint64_t relocations;
};

constexpr uint32_t kSubmitBoRead = 0x1;
constexpr uint32_t kSubmitBoWrite = 0x2;
constexpr uint32_t kSubmitBoDump = 0x4;

struct SubmitBo {
  uint32_t flags;
  uint32_t handle;
  uint64_t address;
};

struct SubmitSyncobj {
  uint32_t handle;
  uint32_t flags;
  uint64_t point;
};

constexpr uint32_t kSubmitNoImplicitSync = 0x80000000;
constexpr uint32_t kSubmitSyncobjIn = 0x08000000;
constexpr uint32_t kSubmitSyncobjOut = 0x04000000;

struct GemSubmit {
  uint32_t flags;  // With the pipe.
  uint32_t fence;
  uint32_t bo_count;
  uint32_t command_count;
  uint64_t bos;
  uint64_t commands;
  int32_t fence_fd;
  uint32_t queue;
  uint64_t waits;
  uint64_t signals;
  uint32_t wait_count;
  uint32_t signal_count;
  uint32_t syncobj_stride;
  uint32_t padding;
};

struct WaitFence {
  uint32_t fence;
  uint32_t flags;
  int64_t deadline_seconds;
  int64_t deadline_nanoseconds;
  uint32_t queue;
};

struct SubmitQueueNew {
  uint32_t flags;
  uint32_t priority;  // 0 is the highest.
  uint32_t id;
};

static_assert(sizeof(GetParam) == 24 && sizeof(GemNew) == 16 && sizeof(GemInfo) == 24);
static_assert(sizeof(SubmitCommand) == 32 && sizeof(SubmitBo) == 16 && sizeof(SubmitSyncobj) == 16);
static_assert(sizeof(GemSubmit) == 72 && sizeof(SubmitQueueNew) == 12);
static_assert(sizeof(WaitFence) == 24 + alignof(int64_t));

constexpr unsigned long kGetParam = DRM_IOWR(DRM_COMMAND_BASE + 0x00, GetParam);
constexpr unsigned long kGemNew = DRM_IOWR(DRM_COMMAND_BASE + 0x02, GemNew);
constexpr unsigned long kGemInfo = DRM_IOWR(DRM_COMMAND_BASE + 0x03, GemInfo);
constexpr unsigned long kGemSubmit = DRM_IOWR(DRM_COMMAND_BASE + 0x06, GemSubmit);
constexpr unsigned long kWaitFence = DRM_IOW(DRM_COMMAND_BASE + 0x07, WaitFence);
constexpr unsigned long kSubmitQueueNew = DRM_IOWR(DRM_COMMAND_BASE + 0x0a, SubmitQueueNew);
constexpr unsigned long kSubmitQueueClose = DRM_IOW(DRM_COMMAND_BASE + 0x0b, uint32_t);

}  // namespace scoria::drm::msm
