// msm's buffers and their GPU addresses.
#include "sim/drm/msm/device.h"
#include "util/bits.h"

namespace scoria::sim::adreno {

std::shared_ptr<MsmBuffer> MsmDevice::buffer(uint32_t handle) {
  return std::static_pointer_cast<MsmBuffer>(buffers_.get(handle));
}

void MsmDevice::create_buffer(msm::GemNew& argument) {
  static_assert(msm::kLargestBufferBytes <= kLargestBuffer);
  constexpr uint32_t kCacheModes = msm::kBoCached | msm::kBoWriteCombined | msm::kBoCachedCoherent;
  refuse_unknown_flags(argument.flags, msm::kBoGpuReadOnly | kCacheModes);
  if (!std::has_single_bit(argument.flags & kCacheModes)) {
    refuse(EINVAL, "the flags {:#x} do not name one cache mode", argument.flags);
  }
  if (argument.size == 0) refuse(EINVAL, "the size is zero");
  if (argument.size > msm::kLargestBufferBytes) {
    refuse(ENOMEM, "the kernel would cut the size {:#x} to 32 bits", argument.size);
  }
  const Access access =
      argument.flags & msm::kBoGpuReadOnly ? Access::read | Access::execute : Access::all;
  argument.handle =
      buffers_.add(std::make_shared<MsmBuffer>(align_up(argument.size, kPageSize), access));
}

void MsmDevice::access_info(msm::GemInfo& argument) {
  constexpr uint32_t kLongestName = 31;
  if (argument.padding != 0) refuse(EINVAL, "a reserved field is not zero");
  if (argument.length > (argument.info == msm::Info::set_name ? kLongestName : 0)) {
    refuse(EINVAL, "a length of {} is too much for the request", argument.length);
  }
  const std::shared_ptr<MsmBuffer> found = buffer(argument.handle);
  switch (argument.info) {
    case msm::Info::get_offset:
      argument.value = mmap_offset(argument.handle);
      return;
    case msm::Info::set_name:
      return;  // Only the kernel's debug files show it.
    case msm::Info::set_iova: {
      const std::lock_guard lock(mutex_);
      return argument.value == 0 ? unbind(*found) : bind(found, argument.value);
    }
  }
  refuse(EINVAL, "request {} is not simulated", static_cast<uint32_t>(argument.info));
}

void MsmDevice::bind(const std::shared_ptr<MsmBuffer>& buffer, uint64_t address) {
  if (buffer->address == address) return;
  if (buffer->address != 0) refuse(EBUSY, "the buffer is bound at {:#x}", buffer->address);
  const uint64_t size = buffer->size();
  if (address % kPageSize != 0 || address - kFirstAddress > kAddressSpaceBytes - size) {
    refuse(ENOSPC, "{} bytes at {:#x} are not whole pages of the address space", size, address);
  }
  auto next = bindings_.upper_bound(address);
  while (next != bindings_.end() && next->second.address < address + size) {
    if (!next->second.buffer.expired()) {
      refuse(ENOSPC, "{} bytes at {:#x} overlap a buffer that is open or that a submission holds",
             size, address);
    }
    next = bindings_.erase(next);
  }
  bindings_.emplace_hint(next, address + size, Binding{address, buffer});
  buffer->address = address;
  environment_.address_space.map({.address = address,
                                  .size = size,
                                  .bytes = buffer->bytes(),
                                  .access = buffer->access,
                                  .owner = buffer,
                                  .always_resident = false});
}

// Unlike amdgpu, msm does not hold an unbind back until earlier submissions are done.
void MsmDevice::unbind(MsmBuffer& buffer) {
  if (buffer.address == 0) return;
  if (!buffer.last_use.is_signalled()) refuse(EBUSY, "a pending submission lists the buffer");
  environment_.address_space.unmap_at(buffer.address, &buffer);
  bindings_.erase(buffer.address + buffer.size());
  buffer.address = 0;
}

}  // namespace scoria::sim::adreno
