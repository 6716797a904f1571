// msm wants every submission to list the buffers that it may use, so each lists them all. In turn a
// buffer keeps its address until the submissions made during its life are done.
#include "adreno/winsys/msm_winsys.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <mutex>

#include "vulkan/address_space.h"
#include "vulkan/structs.h"

namespace scoria::adreno {
namespace {

namespace msm = drm::msm;

static_assert(sizeof(drm::SyncPoint) == sizeof(msm::SubmitSyncobj) &&
              offsetof(drm::SyncPoint, value) == offsetof(msm::SubmitSyncobj, point));

// Pointers are never short here. The driver's quarter just keeps its buffers out of the way.
vk::AddressLayout address_layout(const DeviceInfo& info) {
  const uint64_t quarter = info.address_bytes / 4;
  return {.general = {info.first_address + quarter, info.address_bytes - quarter},
          .driver = {info.first_address, quarter}};
}

uint32_t creation_flags(const vk::BoInfo& bo, bool has_cached_memory) {
  const bool cached = has_cached_memory && (bo.properties & VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
  const bool read_only = bo.use == vk::BoUse::code || bo.use == vk::BoUse::commands;
  return (cached ? msm::kBoCachedCoherent : msm::kBoWriteCombined) |
         (read_only ? msm::kBoGpuReadOnly : 0);
}

class MsmWinsys final : public vk::Winsys {
 public:
  MsmWinsys(drm::Kernel& kernel, const DeviceInfo& info, const vk::Allocator& allocator)
      : kernel_(kernel), info_(info), addresses_(allocator), slots_(allocator), list_(allocator) {}
  MsmWinsys(const MsmWinsys&) = delete;
  MsmWinsys& operator=(const MsmWinsys&) = delete;

  // The kernel keeps what a pending submission lists, and no address will be used again.
  ~MsmWinsys() override {
    for (uint32_t handle = first_retired_; handle != 0; handle = slots_[handle].next_retired) {
      drm::close_buffer(kernel_, handle);
    }
    if (queue_ != 0) drm::call(kernel_, msm::kSubmitQueueClose, &queue_);
  }

  VkResult init() {
    uint64_t priorities = 0;
    int error = query_param(kernel_, msm::Param::priorities, priorities);
    if (!error) error = query_param(kernel_, msm::Param::faults, faults_at_start_);
    msm::SubmitQueueNew request{.priority = static_cast<uint32_t>(priorities / 2)};
    if (!error) error = drm::call(kernel_, msm::kSubmitQueueNew, &request);
    if (error) {
      return error == -ENOMEM ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_ERROR_INITIALIZATION_FAILED;
    }
    queue_ = request.id;
    return addresses_.init(address_layout(info_));
  }

  VkResult create_bo(vk::BoInfo& bo) override {
    if (bo.size > msm::kLargestBufferBytes) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    const std::lock_guard lock(mutex_);
    free_retired();
    SCORIA_TRY(addresses_.assign(bo));
    msm::GemNew request{.size = bo.size, .flags = creation_flags(bo, info_.has_cached_memory)};
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (drm::call(kernel_, msm::kGemNew, &request) == 0) {
      bo.handle = request.handle;
      result = bind_and_list(bo);
      if (result != VK_SUCCESS) drm::close_buffer(kernel_, bo.handle);
    }
    if (result != VK_SUCCESS) addresses_.release(bo);
    return result;
  }

  void destroy_bo(const vk::BoInfo& bo) override {
    const std::lock_guard lock(mutex_);
    Slot& slot = slots_[bo.handle];
    list_[slot.list_index] = list_.back();
    slots_[list_.back().handle].list_index = slot.list_index;
    list_.erase(&list_.back());

    slot.last_fence = last_fence_;
    (first_retired_ == 0 ? first_retired_ : slots_[last_retired_].next_retired) = bo.handle;
    last_retired_ = bo.handle;
    free_retired();
  }

  int query_mmap_offset(const vk::BoInfo& bo, uint64_t& offset) override {
    msm::GemInfo request{.handle = bo.handle, .info = msm::Info::get_offset};
    const int error = drm::call(kernel_, msm::kGemInfo, &request);
    offset = request.value;
    return error;
  }

  int submit(const vk::Submission& submission) override {
    const std::lock_guard lock(mutex_);
    free_retired();
    std::array<msm::SubmitCommand, vk::kMaxSegmentsPerSubmission> commands = {};
    std::transform(submission.segments.begin(), submission.segments.end(), commands.begin(),
                   [&](const vk::CommandSegment& segment) { return command_for(segment); });
    msm::GemSubmit request{.flags = msm::kPipe3d | msm::kSubmitNoImplicitSync |
                                    (submission.waits.empty() ? 0 : msm::kSubmitSyncobjIn) |
                                    (submission.signals.empty() ? 0 : msm::kSubmitSyncobjOut),
                           .bo_count = static_cast<uint32_t>(list_.size()),
                           .command_count = static_cast<uint32_t>(submission.segments.size()),
                           .bos = drm::user_pointer(list_.data()),
                           .commands = drm::user_pointer(commands.data()),
                           .queue = queue_,
                           .waits = drm::user_pointer(submission.waits.data()),
                           .signals = drm::user_pointer(submission.signals.data()),
                           .wait_count = static_cast<uint32_t>(submission.waits.size()),
                           .signal_count = static_cast<uint32_t>(submission.signals.size()),
                           .syncobj_stride = sizeof(drm::SyncPoint)};
    const int error = drm::call(kernel_, msm::kGemSubmit, &request);
    if (!error) last_fence_ = request.fence;
    return error;
  }

  bool is_lost() override {
    uint64_t faults = 0;
    return query_param(kernel_, msm::Param::faults, faults) != 0 || faults != faults_at_start_;
  }

 private:
  // A buffer is listed while it lives, and then retired until `last_fence` is signalled.
  struct Slot {
    vk::BoInfo bo;
    uint32_t list_index = 0;
    uint32_t last_fence = 0;
    uint32_t next_retired = 0;  // A handle, or 0.
  };

  int set_address(uint32_t handle, uint64_t address) {
    msm::GemInfo request{.handle = handle, .info = msm::Info::set_iova, .value = address};
    return drm::call(kernel_, msm::kGemInfo, &request);
  }

  VkResult bind_and_list(const vk::BoInfo& bo) {
    while (slots_.size() <= bo.handle) SCORIA_TRY(slots_.push_back({}));
    SCORIA_TRY(list_.reserve(list_.size() + 1));
    if (set_address(bo.handle, bo.address) != 0) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    slots_[bo.handle] = {.bo = bo, .list_index = static_cast<uint32_t>(list_.size())};
    list_.push_reserved({msm::kSubmitBoRead | msm::kSubmitBoWrite, bo.handle, bo.address});
    return VK_SUCCESS;
  }

  // The numbers of fences start again at 1 before 2^31. The kernel then takes an old one for one
  // that is yet to come, and the latest has to stand in for it.
  bool is_signaled(uint32_t fence) {
    msm::WaitFence poll{.fence = std::min(fence, last_fence_), .queue = queue_};
    return drm::call(kernel_, msm::kWaitFence, &poll) == 0;
  }

  // It unbinds before it closes, since the kernel may let go of a closed buffer only later.
  void free_retired() {
    while (first_retired_ != 0) {
      const Slot& slot = slots_[first_retired_];
      if (!is_signaled(slot.last_fence) || set_address(slot.bo.handle, 0) != 0) return;
      drm::close_buffer(kernel_, slot.bo.handle);
      addresses_.release(slot.bo);
      first_retired_ = slot.next_retired;
    }
  }

  msm::SubmitCommand command_for(const vk::CommandSegment& segment) const {
    const Slot& slot = slots_[segment.bo_handle];
    return {.type = msm::kCommandBuffer,
            .bo_index = slot.list_index,
            .offset = static_cast<uint32_t>(segment.address - slot.bo.address),
            .size = segment.word_count * uint32_t{sizeof(uint32_t)}};
  }

  drm::Kernel& kernel_;
  const DeviceInfo info_;
  uint32_t queue_ = 0;
  uint64_t faults_at_start_ = 0;

  std::mutex mutex_;  // For all below.
  vk::AddressSpace addresses_;
  vk::HostVec<Slot> slots_;  // By handle.
  vk::HostVec<msm::SubmitBo> list_;
  uint32_t last_fence_ = 0;
  uint32_t first_retired_ = 0;
  uint32_t last_retired_ = 0;
};

}  // namespace

VkResult create_winsys(drm::Kernel& kernel, const DeviceInfo& info, const vk::Allocator& allocator,
                       vk::Owned<vk::Winsys>& winsys) {
  vk::Owned<MsmWinsys> created = allocator.make<MsmWinsys>(kernel, info, allocator);
  if (!created) return VK_ERROR_OUT_OF_HOST_MEMORY;
  SCORIA_TRY(created->init());
  winsys = std::move(created);
  return VK_SUCCESS;
}

}  // namespace scoria::adreno
