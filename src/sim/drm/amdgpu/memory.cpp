// amdgpu's buffers, their GPU addresses, and lists of them.
#include "sim/drm/amdgpu/device.h"
#include "util/bits.h"

namespace scoria::sim::amd {
namespace {

// Newer than the oldest headers that we build with.
constexpr uint64_t kCreateDiscardable = 1 << 12;
constexpr uint32_t kPageNoAllocate = 1 << 9;

constexpr uint64_t kCreateFlags =
    AMDGPU_GEM_CREATE_CPU_ACCESS_REQUIRED | AMDGPU_GEM_CREATE_NO_CPU_ACCESS |
    AMDGPU_GEM_CREATE_CPU_GTT_USWC | AMDGPU_GEM_CREATE_VRAM_CLEARED |
    AMDGPU_GEM_CREATE_VM_ALWAYS_VALID | AMDGPU_GEM_CREATE_EXPLICIT_SYNC | kCreateDiscardable;
constexpr uint64_t kDomains =
    AMDGPU_GEM_DOMAIN_CPU | AMDGPU_GEM_DOMAIN_GTT | AMDGPU_GEM_DOMAIN_VRAM;
constexpr uint32_t kPageFlags = AMDGPU_VM_DELAY_UPDATE | AMDGPU_VM_PAGE_READABLE |
                                AMDGPU_VM_PAGE_WRITEABLE | AMDGPU_VM_PAGE_EXECUTABLE |
                                AMDGPU_VM_MTYPE_MASK | kPageNoAllocate;
constexpr uint32_t kSparseFlags = AMDGPU_VM_DELAY_UPDATE | AMDGPU_VM_PAGE_PRT;

Access access_of(uint32_t flags) {
  Access access = Access::none;
  if (flags & AMDGPU_VM_PAGE_READABLE) access = access | Access::read;
  if (flags & AMDGPU_VM_PAGE_WRITEABLE) access = access | Access::write;
  if (flags & AMDGPU_VM_PAGE_EXECUTABLE) access = access | Access::execute;
  return access;
}

void check_address(uint64_t address) {
  if (address < kReservedAddresses || (address >= kLowHalfEnd && address < kHighHalfBegin)) {
    refuse(EINVAL, "{:#x} is outside the address space", address);
  }
}

void check_range(uint64_t address, uint64_t size) {
  check_address(address);
  const uint64_t end = address >= kHighHalfBegin ? kHighHalfEnd : kLowHalfEnd;
  if (address >= end || size > end - address) {
    refuse(EINVAL, "{} bytes at {:#x} are outside the address space", size, address);
  }
  if (size == 0 || (address | size) % kPageSize != 0) {
    refuse(EINVAL, "{} bytes at {:#x} are not whole pages", size, address);
  }
}

}  // namespace

AmdgpuBuffer::AmdgpuBuffer(const drm_amdgpu_gem_create_in& how, uint64_t size,
                           std::shared_ptr<HeapUsage> usage)
    : Buffer(size), created(how), usage_(std::move(usage)) {
  heap() += size;
}

AmdgpuBuffer::AmdgpuBuffer(std::byte* bytes, uint64_t size)
    : Buffer(bytes, size), created{.bo_size = size, .domains = AMDGPU_GEM_DOMAIN_GTT} {}

AmdgpuBuffer::~AmdgpuBuffer() {
  if (usage_) heap() -= size();
}

std::atomic<uint64_t>& AmdgpuBuffer::heap() const {
  return created.domains & AMDGPU_GEM_DOMAIN_VRAM ? usage_->vram : usage_->gtt;
}

std::shared_ptr<AmdgpuBuffer> AmdgpuDevice::buffer(uint32_t handle) {
  return std::static_pointer_cast<AmdgpuBuffer>(buffers_.get(handle));
}

void AmdgpuDevice::create_buffer(drm_amdgpu_gem_create& argument) {
  static_assert(std::max(kVramBytes, kGttBytes) <= kLargestBuffer);
  const drm_amdgpu_gem_create_in how = argument.in;
  refuse_unknown_flags(how.domain_flags, kCreateFlags);
  if (how.domains & ~kDomains) refuse(EINVAL, "the domains {:#x} are not simulated", how.domains);
  if (how.bo_size == 0) refuse(EINVAL, "the size is zero");
  if (how.bo_size >= (how.domains & AMDGPU_GEM_DOMAIN_VRAM ? kVramBytes : kGttBytes)) {
    refuse_quietly(ENOMEM);
  }
  const uint64_t size = align_up<uint64_t>(how.bo_size, kPageSize);
  argument.out = {buffers_.add(std::make_shared<AmdgpuBuffer>(how, size, usage_))};
}

void AmdgpuDevice::borrow_memory(drm_amdgpu_gem_userptr& argument) {
  refuse_unknown_flags(argument.flags, AMDGPU_GEM_USERPTR_ANONONLY | AMDGPU_GEM_USERPTR_VALIDATE |
                                           AMDGPU_GEM_USERPTR_REGISTER);
  if (argument.size == 0 || (argument.addr | argument.size) % kPageSize != 0) {
    refuse(EINVAL, "{} bytes at {:#x} are not whole pages", argument.size, argument.addr);
  }
  if (!(argument.flags & AMDGPU_GEM_USERPTR_REGISTER)) {
    refuse(EACCES, "memory that the GPU may write must be registered");
  }
  std::byte* bytes = user_array<std::byte>(argument.addr, argument.size).data();
  argument.handle = buffers_.add(std::make_shared<AmdgpuBuffer>(bytes, argument.size));
}

void AmdgpuDevice::get_mmap_offset(drm_amdgpu_gem_mmap& argument) {
  const uint32_t handle = argument.in.handle;
  const std::shared_ptr<AmdgpuBuffer> found = buffer(handle);
  if (found->is_borrowed() || (found->created.domain_flags & AMDGPU_GEM_CREATE_NO_CPU_ACCESS)) {
    refuse(EPERM, "buffer {} was not made to be mapped", handle);
  }
  argument.out.addr_ptr = mmap_offset(handle);
}

void AmdgpuDevice::access_metadata(drm_amdgpu_gem_metadata& argument) {
  const std::shared_ptr<AmdgpuBuffer> found = buffer(argument.handle);
  const std::lock_guard lock(sync_domain().mutex);
  if (argument.op == AMDGPU_GEM_METADATA_OP_GET_METADATA) {
    argument.data = found->metadata;
  } else if (argument.op == AMDGPU_GEM_METADATA_OP_SET_METADATA &&
             argument.data.data_size_bytes <= sizeof argument.data.data) {
    found->metadata = argument.data;
  } else {
    refuse(EINVAL, "operation {} on {} bytes", argument.op, argument.data.data_size_bytes);
  }
}

void AmdgpuDevice::wait_for_buffer(drm_amdgpu_gem_wait_idle& argument) {
  const std::shared_ptr<AmdgpuBuffer> found = buffer(argument.in.handle);
  std::unique_lock lock(sync_domain().mutex);
  const Fence last_use = found->last_use;
  lock.unlock();
  argument.out = {.status = !wait_for(last_use, deadline_of(argument.in.timeout))};
}

Mapping AmdgpuDevice::make_mapping(const drm_amdgpu_gem_va& argument) {
  check_range(argument.va_address, argument.map_size);
  Mapping mapping = {.address = argument.va_address & low_mask(kAddressBits),
                     .size = argument.map_size};
  if (argument.flags & AMDGPU_VM_PAGE_PRT) return mapping;

  const std::shared_ptr<AmdgpuBuffer> found = buffer(argument.handle);
  const uint64_t offset = argument.offset_in_bo;
  if (offset % kPageSize != 0 || offset > found->size() || mapping.size > found->size() - offset) {
    refuse(EINVAL, "{} bytes from offset {:#x} are not whole pages of a buffer of {} bytes",
           mapping.size, offset, found->size());
  }
  mapping.bytes = found->bytes() + offset;
  mapping.access = access_of(argument.flags);
  mapping.owner = found;
  mapping.always_resident = found->created.domain_flags & AMDGPU_GEM_CREATE_VM_ALWAYS_VALID;
  return mapping;
}

void AmdgpuDevice::change_mapping(drm_amdgpu_gem_va& argument) {
  const bool sparse = argument.flags & AMDGPU_VM_PAGE_PRT;
  refuse_unknown_flags(argument.flags, sparse ? kSparseFlags : kPageFlags);
  AddressSpace& space = environment_.address_space;
  const uint64_t address = argument.va_address & low_mask(kAddressBits);
  switch (argument.operation) {
    case AMDGPU_VA_OP_MAP:
    case AMDGPU_VA_OP_REPLACE: {
      Mapping mapping = make_mapping(argument);
      if (argument.operation == AMDGPU_VA_OP_REPLACE) space.unmap(address, mapping.size);
      if (space.map(std::move(mapping))) return;
      refuse(EINVAL, "{} bytes at {:#x} overlap a mapping", argument.map_size, argument.va_address);
    }
    case AMDGPU_VA_OP_UNMAP:
      check_address(argument.va_address);
      if (space.unmap_at(address, sparse ? nullptr : buffer(argument.handle).get())) return;
      refuse(ENOENT, "buffer {} is not mapped at {:#x}", argument.handle, argument.va_address);
    case AMDGPU_VA_OP_CLEAR:
      check_range(argument.va_address, argument.map_size);
      return space.unmap(address, argument.map_size);
    default:
      refuse(EINVAL, "unknown operation {}", argument.operation);
  }
}

AmdgpuDevice::BufferList AmdgpuDevice::read_list(const drm_amdgpu_bo_list_in& list) {
  const size_t stride = list.bo_info_size;
  if (list.bo_number != 0 && (stride == 0 || stride % sizeof(uint32_t) != 0)) {
    refuse(EINVAL, "a list has entries of {} bytes", stride);
  }
  // An entry starts with the handle, whatever its size.
  const size_t step = stride / sizeof(uint32_t);
  const std::span<uint32_t> words = user_array<uint32_t>(list.bo_info_ptr, list.bo_number * step);
  BufferList buffers;
  for (size_t i = 0; i < words.size(); i += step) buffers.push_back(buffer(words[i]));
  return buffers;
}

void AmdgpuDevice::change_list(drm_amdgpu_bo_list& argument) {
  const drm_amdgpu_bo_list_in in = argument.in;
  switch (in.operation) {
    case AMDGPU_BO_LIST_OP_CREATE:
      argument.out = {lists_.add(std::make_shared<BufferList>(read_list(in)))};
      return;
    case AMDGPU_BO_LIST_OP_UPDATE:
      lists_.replace(in.list_handle, std::make_shared<BufferList>(read_list(in)));
      argument.out = {in.list_handle};
      return;
    case AMDGPU_BO_LIST_OP_DESTROY:
      lists_.remove(in.list_handle);
      argument.out = {};
      return;
    default:
      refuse(EINVAL, "unknown operation {}", in.operation);
  }
}

}  // namespace scoria::sim::amd
