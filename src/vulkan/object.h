// The base of everything that has a Vulkan handle. A handle is the address of this base.
#pragma once

#include <vulkan/vk_icd.h>
#include <vulkan/vulkan_core.h>

#include <cstdint>

#include "vulkan/host_memory.h"
#include "vulkan/structs.h"

namespace scoria::vk {

static_assert(VK_USE_64_BIT_PTR_DEFINES, "Scoria needs a 64-bit host");

class Device;
struct PrivateValue;

class Object {
 public:
  explicit Object(const Allocator& allocator) : allocator_(allocator) {}
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object() {
    allocator_.release(name_);
    if (private_values_) release_private_values();
  }

  // The source of the object itself and of all that it owns.
  const Allocator& allocator() const { return allocator_; }

  // From VK_EXT_debug_utils. Null if it has none.
  const char* name() const { return name_; }
  VkResult set_name(const char* name);

  // From VK_EXT_private_data: a list that the device's private_data_mutex() guards.
  PrivateValue*& private_values() { return private_values_; }

 private:
  void release_private_values();

  // The loader keeps its dispatch table in the first word of a dispatchable object.
  [[maybe_unused]] uintptr_t loader_data_ = ICD_LOADER_MAGIC;
  Allocator allocator_;
  char* name_ = nullptr;
  PrivateValue* private_values_ = nullptr;
};

template <typename T, typename VkHandle>
class TypedObject : public Object {
 public:
  using Handle = VkHandle;
  using Object::Object;

  static T* from(Handle handle) { return static_cast<T*>(reinterpret_cast<Object*>(handle)); }
  Handle handle() { return reinterpret_cast<Handle>(static_cast<Object*>(this)); }

  // Constructs T(parent, allocator) and calls its init(). The destructor must cope with an init()
  // that failed at any point.
  template <typename Parent, typename... Args>
  static VkResult create_in(Parent& parent, const Allocator& allocator, Handle* handle,
                            const Args&... arguments) {
    *handle = VK_NULL_HANDLE;
    Owned<T> object = allocator.make<T>(parent, allocator);
    if (!object) return VK_ERROR_OUT_OF_HOST_MEMORY;
    SCORIA_TRY(object->init(arguments...));
    *handle = object.release()->handle();
    return VK_SUCCESS;
  }

  static void destroy(Handle handle) {
    if (T* object = from(handle)) Allocator::destroy(object, object->allocator());
  }
};

// Defined with Device, so that an object's file need not include that class.
Device& device_of(VkDevice handle);
Allocator object_allocator(const Device& device, const VkAllocationCallbacks* callbacks);

template <typename T, typename VkHandle>
class DeviceObject : public TypedObject<T, VkHandle> {
 public:
  DeviceObject(Device& device, const Allocator& allocator)
      : TypedObject<T, VkHandle>(allocator), device_(device) {}

  template <typename... Args>
  static VkResult create(VkDevice device, const VkAllocationCallbacks* callbacks, VkHandle* handle,
                         const Args&... arguments) {
    Device& parent = device_of(device);
    return T::create_in(parent, object_allocator(parent, callbacks), handle, arguments...);
  }

  Device& device() const { return device_; }

 private:
  Device& device_;
};

}  // namespace scoria::vk
