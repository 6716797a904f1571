// VK_EXT_private_data. A value lives in its object, so that a new object at the same address starts
// without one.
#include "vulkan/api.h"
#include "vulkan/device.h"

namespace scoria::vk {

// The values of a destroyed slot stay, until a new slot at the same address takes them over. The
// serial number tells the two apart.
struct PrivateValue {
  PrivateValue* next;
  VkPrivateDataSlot slot;
  uint64_t serial;
  uint64_t value;
};

namespace {

class PrivateDataSlot : public DeviceObject<PrivateDataSlot, VkPrivateDataSlot> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init() {
    static std::atomic<uint64_t> count = 0;
    serial_ = count++;
    return VK_SUCCESS;
  }

  uint64_t get(Object& object) {
    const std::lock_guard lock(device().private_data_mutex());
    const PrivateValue* item = find(object);
    return item && item->serial == serial_ ? item->value : 0;
  }

  VkResult set(Object& object, uint64_t value) {
    const std::lock_guard lock(device().private_data_mutex());
    PrivateValue* item = find(object);
    if (!item) {
      item = object.allocator().make<PrivateValue>().release();
      if (!item) return VK_ERROR_OUT_OF_HOST_MEMORY;
      *item = {.next = std::exchange(object.private_values(), item), .slot = handle()};
    }
    item->serial = serial_;
    item->value = value;
    return VK_SUCCESS;
  }

 private:
  PrivateValue* find(Object& object) {
    PrivateValue* item = object.private_values();
    while (item && item->slot != handle()) item = item->next;
    return item;
  }

  uint64_t serial_ = 0;
};

Object& object_of(uint64_t handle) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the API passes the handle as a number.
  return *reinterpret_cast<Object*>(handle);
}

}  // namespace

void Object::release_private_values() {
  while (private_values_) allocator_.release(std::exchange(private_values_, private_values_->next));
}

VkResult api::CreatePrivateDataSlot(VkDevice device, const VkPrivateDataSlotCreateInfo*,
                                    const VkAllocationCallbacks* callbacks,
                                    VkPrivateDataSlot* slot) {
  return PrivateDataSlot::create(device, callbacks, slot);
}

void api::DestroyPrivateDataSlot(VkDevice, VkPrivateDataSlot slot, const VkAllocationCallbacks*) {
  PrivateDataSlot::destroy(slot);
}

VkResult api::SetPrivateData(VkDevice, VkObjectType, uint64_t object, VkPrivateDataSlot slot,
                             uint64_t value) {
  return PrivateDataSlot::from(slot)->set(object_of(object), value);
}

void api::GetPrivateData(VkDevice, VkObjectType, uint64_t object, VkPrivateDataSlot slot,
                         uint64_t* value) {
  *value = PrivateDataSlot::from(slot)->get(object_of(object));
}

}  // namespace scoria::vk
