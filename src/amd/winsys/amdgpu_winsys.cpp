#include "amd/winsys/amdgpu_winsys.h"

#include <amdgpu_drm.h>

#include <array>
#include <cerrno>
#include <optional>

#include "amd/lower/compile.h"
#include "drm/calls.h"
#include "vulkan/address_space.h"
#include "vulkan/structs.h"

namespace scoria::amd {
namespace {

constexpr uint64_t kBoAlignment = 4096;

static_assert(sizeof(drm::SyncPoint) == sizeof(drm_amdgpu_cs_chunk_syncobj) &&
              offsetof(drm::SyncPoint, value) == offsetof(drm_amdgpu_cs_chunk_syncobj, point));

drm_amdgpu_gem_create_in placement_of(const vk::BoInfo& bo) {
  // Resident for every submission, so that none needs a list of buffers.
  drm_amdgpu_gem_create_in request{.bo_size = bo.size,
                                   .alignment = kBoAlignment,
                                   .domain_flags = AMDGPU_GEM_CREATE_VM_ALWAYS_VALID};
  const bool local = bo.properties & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  const bool visible = bo.properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
  const bool cached = bo.properties & VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  request.domains = local ? AMDGPU_GEM_DOMAIN_VRAM : AMDGPU_GEM_DOMAIN_GTT;
  request.domain_flags |=
      visible ? AMDGPU_GEM_CREATE_CPU_ACCESS_REQUIRED : AMDGPU_GEM_CREATE_NO_CPU_ACCESS;
  if (!local && !cached) request.domain_flags |= AMDGPU_GEM_CREATE_CPU_GTT_USWC;
  return request;
}

uint32_t page_flags(vk::BoUse use) {
  switch (use) {
    case vk::BoUse::code:
    case vk::BoUse::commands:
      return AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_EXECUTABLE;
    case vk::BoUse::events:
      return AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_WRITEABLE | AMDGPU_VM_MTYPE_UC;
    default:
      return AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_WRITEABLE;
  }
}

vk::AddressLayout address_layout(const DeviceInfo& info) {
  constexpr uint64_t kWindowStart = uint64_t{kPointerHighWord} << 32;
  constexpr uint64_t kWindowEnd = kWindowStart + (uint64_t{1} << 32);
  // The short pointer 0, which stands for a set that is not bound, must fault.
  constexpr uint64_t kFirstUsed = kWindowStart + (uint64_t{32} << 20);
  return {.general = {kWindowEnd, info.address_end - kWindowEnd},
          .driver = {kFirstUsed, kWindowEnd - kFirstUsed}};
}

// The argument of the CS ioctl: an array of pointers to chunks, which point at their data.
class ChunkList {
 public:
  void add_segment(const vk::CommandSegment& segment, vk::QueueKind queue) {
    drm_amdgpu_cs_chunk_ib& ib = ibs_[count_];
    ib = {.va_start = segment.address,
          .ib_bytes = segment.word_count * uint32_t{sizeof(uint32_t)},
          .ip_type = static_cast<uint32_t>(
              queue == vk::QueueKind::graphics ? AMDGPU_HW_IP_GFX : AMDGPU_HW_IP_COMPUTE)};
    add(AMDGPU_CHUNK_ID_IB, &ib, sizeof(ib));
  }

  void add_points(uint32_t id, std::span<const drm::SyncPoint> points) {
    if (!points.empty()) add(id, points.data(), points.size_bytes());
  }

  drm_amdgpu_cs_in request(uint32_t context) const {
    return {.ctx_id = context, .num_chunks = count_, .chunks = drm::user_pointer(pointers_.data())};
  }

 private:
  static constexpr size_t kCapacity = vk::kMaxSegmentsPerSubmission + 2;

  void add(uint32_t id, const void* data, size_t size) {
    chunks_[count_] = {.chunk_id = id,
                       .length_dw = static_cast<uint32_t>(size / sizeof(uint32_t)),
                       .chunk_data = drm::user_pointer(data)};
    pointers_[count_] = drm::user_pointer(&chunks_[count_]);
    ++count_;
  }

  std::array<drm_amdgpu_cs_chunk_ib, kCapacity> ibs_ = {};
  std::array<drm_amdgpu_cs_chunk, kCapacity> chunks_ = {};
  std::array<uint64_t, kCapacity> pointers_ = {};
  uint32_t count_ = 0;
};

class AmdgpuWinsys final : public vk::Winsys {
 public:
  AmdgpuWinsys(drm::Kernel& kernel, const vk::Allocator& allocator)
      : kernel_(kernel), addresses_(allocator) {}
  AmdgpuWinsys(const AmdgpuWinsys&) = delete;
  AmdgpuWinsys& operator=(const AmdgpuWinsys&) = delete;

  ~AmdgpuWinsys() override {
    if (!context_) return;
    drm_amdgpu_ctx request{.in = {.op = AMDGPU_CTX_OP_FREE_CTX, .ctx_id = *context_}};
    drm::call(kernel_, DRM_IOCTL_AMDGPU_CTX, &request);
  }

  VkResult init(const DeviceInfo& info) {
    drm_amdgpu_ctx request{
        .in = {.op = AMDGPU_CTX_OP_ALLOC_CTX, .priority = AMDGPU_CTX_PRIORITY_NORMAL}};
    if (const int error = drm::call(kernel_, DRM_IOCTL_AMDGPU_CTX, &request)) {
      return error == -ENOMEM ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_ERROR_INITIALIZATION_FAILED;
    }
    context_ = request.out.alloc.ctx_id;
    return addresses_.init(address_layout(info));
  }

  VkResult create_bo(vk::BoInfo& bo) override {
    SCORIA_TRY(addresses_.assign(bo));
    drm_amdgpu_gem_create request{.in = placement_of(bo)};
    if (drm::call(kernel_, DRM_IOCTL_AMDGPU_GEM_CREATE, &request) == 0) {
      bo.handle = request.out.handle;
      if (change_mapping(AMDGPU_VA_OP_MAP, bo) == 0) return VK_SUCCESS;
      drm::close_buffer(kernel_, bo.handle);
    }
    addresses_.release(bo);
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  }

  void destroy_bo(const vk::BoInfo& bo) override {
    change_mapping(AMDGPU_VA_OP_UNMAP, bo);
    drm::close_buffer(kernel_, bo.handle);
    addresses_.release(bo);
  }

  int query_mmap_offset(const vk::BoInfo& bo, uint64_t& offset) override {
    drm_amdgpu_gem_mmap request{.in = {.handle = bo.handle}};
    const int error = drm::call(kernel_, DRM_IOCTL_AMDGPU_GEM_MMAP, &request);
    offset = request.out.addr_ptr;
    return error;
  }

  int submit(const vk::Submission& submission) override {
    ChunkList chunks;
    for (const vk::CommandSegment& segment : submission.segments) {
      chunks.add_segment(segment, submission.queue);
    }
    chunks.add_points(AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_WAIT, submission.waits);
    chunks.add_points(AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_SIGNAL, submission.signals);
    drm_amdgpu_cs request{.in = chunks.request(context_.value_or(0))};
    return drm::call(kernel_, DRM_IOCTL_AMDGPU_CS, &request);
  }

  bool is_lost() override {
    drm_amdgpu_ctx request{
        .in = {.op = AMDGPU_CTX_OP_QUERY_STATE2, .ctx_id = context_.value_or(0)}};
    constexpr uint64_t kLost = AMDGPU_CTX_QUERY2_FLAGS_RESET | AMDGPU_CTX_QUERY2_FLAGS_VRAMLOST |
                               AMDGPU_CTX_QUERY2_FLAGS_GUILTY;
    return drm::call(kernel_, DRM_IOCTL_AMDGPU_CTX, &request) != 0 ||
           (request.out.state.flags & kLost) != 0;
  }

 private:
  int change_mapping(uint32_t operation, const vk::BoInfo& bo) {
    drm_amdgpu_gem_va request{.handle = bo.handle,
                              .operation = operation,
                              .flags = page_flags(bo.use),
                              .va_address = bo.address,
                              .map_size = bo.size};
    return drm::call(kernel_, DRM_IOCTL_AMDGPU_GEM_VA, &request);
  }

  drm::Kernel& kernel_;
  vk::AddressSpace addresses_;
  std::optional<uint32_t> context_;
};

}  // namespace

VkResult create_winsys(drm::Kernel& kernel, const DeviceInfo& info, const vk::Allocator& allocator,
                       vk::Owned<vk::Winsys>& winsys) {
  vk::Owned<AmdgpuWinsys> created = allocator.make<AmdgpuWinsys>(kernel, allocator);
  if (!created) return VK_ERROR_OUT_OF_HOST_MEMORY;
  SCORIA_TRY(created->init(info));
  winsys = std::move(created);
  return VK_SUCCESS;
}

}  // namespace scoria::amd
