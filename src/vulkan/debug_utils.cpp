#include "vulkan/debug_utils.h"

#include <cstdio>

#include "vulkan/api.h"
#include "vulkan/command_buffer.h"
#include "vulkan/device.h"
#include "vulkan/instance.h"

namespace scoria::vk {

class Messenger : public TypedObject<Messenger, VkDebugUtilsMessengerEXT>,
                  public ListLink<Messenger> {
 public:
  Messenger(Messengers& owner, const Allocator& allocator)
      : TypedObject(allocator), owner_(owner) {}
  ~Messenger() { owner_.remove(this); }

  VkResult init(const VkDebugUtilsMessengerCreateInfoEXT& info) {
    info_ = info;
    owner_.add(this);
    return VK_SUCCESS;
  }

  const VkDebugUtilsMessengerCreateInfoEXT& info() const { return info_; }

 private:
  Messengers& owner_;
  VkDebugUtilsMessengerCreateInfoEXT info_ = {};
};

void Messengers::add(Messenger* messenger) {
  const std::lock_guard lock(mutex_);
  messengers_.push_back(messenger);
}

void Messengers::remove(Messenger* messenger) {
  const std::lock_guard lock(mutex_);
  messengers_.remove(messenger);
}

bool Messengers::send(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                      VkDebugUtilsMessageTypeFlagsEXT types,
                      const VkDebugUtilsMessengerCallbackDataEXT& data) {
  const std::lock_guard lock(mutex_);
  bool taken = false;
  for (const Messenger& messenger : messengers_) {
    const VkDebugUtilsMessengerCreateInfoEXT& info = messenger.info();
    if (!(info.messageSeverity & severity) || !(info.messageType & types)) continue;
    info.pfnUserCallback(severity, types, &data, info.pUserData);
    taken = true;
  }
  return taken;
}

void Messengers::report_error(VkObjectType type, const Object& subject,
                              const std::string& message) {
  const VkDebugUtilsObjectNameInfoEXT object{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
      .objectType = type,
      .objectHandle = reinterpret_cast<uintptr_t>(&subject),
      .pObjectName = subject.name()};
  const VkDebugUtilsMessengerCallbackDataEXT data{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
      .pMessageIdName = "Scoria",
      .pMessage = message.c_str(),
      .objectCount = 1,
      .pObjects = &object};
  if (send(VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
           VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT, data)) {
    return;
  }
  if (subject.name()) {
    std::fprintf(stderr, "scoria: '%s': %s\n", subject.name(), message.c_str());
  } else {
    std::fprintf(stderr, "scoria: %s\n", message.c_str());
  }
}

VkResult Object::set_name(const char* name) {
  char* copy = nullptr;
  if (name && *name) {
    const size_t size = std::strlen(name) + 1;
    copy = static_cast<char*>(allocator_.allocate(size));
    if (!copy) return VK_ERROR_OUT_OF_HOST_MEMORY;
    std::memcpy(copy, name, size);
  }
  allocator_.release(std::exchange(name_, copy));
  return VK_SUCCESS;
}

VkResult api::CreateDebugUtilsMessengerEXT(VkInstance handle,
                                           const VkDebugUtilsMessengerCreateInfoEXT* info,
                                           const VkAllocationCallbacks* callbacks,
                                           VkDebugUtilsMessengerEXT* messenger) {
  Instance& instance = *Instance::from(handle);
  const Allocator allocator =
      instance.allocator().child(callbacks, VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
  return Messenger::create_in(instance.messengers(), allocator, messenger, *info);
}

void api::DestroyDebugUtilsMessengerEXT(VkInstance, VkDebugUtilsMessengerEXT messenger,
                                        const VkAllocationCallbacks*) {
  Messenger::destroy(messenger);
}

void api::SubmitDebugUtilsMessageEXT(VkInstance instance,
                                     VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                     VkDebugUtilsMessageTypeFlagsEXT types,
                                     const VkDebugUtilsMessengerCallbackDataEXT* data) {
  Instance::from(instance)->messengers().send(severity, types, *data);
}

VkResult api::SetDebugUtilsObjectNameEXT(VkDevice device,
                                         const VkDebugUtilsObjectNameInfoEXT* info) {
  switch (info->objectType) {
    // The application's handles of these types may be the loader's own objects.
    case VK_OBJECT_TYPE_INSTANCE:
      return Device::from(device)->instance().set_name(info->pObjectName);
    case VK_OBJECT_TYPE_UNKNOWN:
    case VK_OBJECT_TYPE_PHYSICAL_DEVICE:
    case VK_OBJECT_TYPE_SURFACE_KHR:
    case VK_OBJECT_TYPE_DEBUG_REPORT_CALLBACK_EXT:
    case VK_OBJECT_TYPE_DEBUG_UTILS_MESSENGER_EXT:
      return VK_SUCCESS;
    default:
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the API passes the handle as a number.
      auto* object = reinterpret_cast<Object*>(info->objectHandle);
      if (!object) return VK_SUCCESS;
      return info->objectType == VK_OBJECT_TYPE_PIPELINE
                 ? Device::from(device)->program_names().rename(*object, info->pObjectName)
                 : object->set_name(info->pObjectName);
  }
}

void api::CmdBeginDebugUtilsLabelEXT(VkCommandBuffer handle, const VkDebugUtilsLabelEXT* label) {
  CommandBuffer::from(handle)->stream().annotate("begin ", label->pLabelName);
}

void api::CmdInsertDebugUtilsLabelEXT(VkCommandBuffer handle, const VkDebugUtilsLabelEXT* label) {
  CommandBuffer::from(handle)->stream().annotate("label ", label->pLabelName);
}

void api::CmdEndDebugUtilsLabelEXT(VkCommandBuffer handle) {
  CommandBuffer::from(handle)->stream().annotate("end", "");
}

// Tags and the labels of a queue are for layers and capture tools, which see them before we do.
VkResult api::SetDebugUtilsObjectTagEXT(VkDevice, const VkDebugUtilsObjectTagInfoEXT*) {
  return VK_SUCCESS;
}
void api::QueueBeginDebugUtilsLabelEXT(VkQueue, const VkDebugUtilsLabelEXT*) {}
void api::QueueInsertDebugUtilsLabelEXT(VkQueue, const VkDebugUtilsLabelEXT*) {}
void api::QueueEndDebugUtilsLabelEXT(VkQueue) {}

}  // namespace scoria::vk
