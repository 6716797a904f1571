// VK_EXT_debug_utils: where the driver's messages go.
#pragma once

#include <mutex>
#include <string>

#include "vulkan/list.h"
#include "vulkan/object.h"

namespace scoria::vk {

class Messenger;

class Messengers {
 public:
  void add(Messenger* messenger);
  void remove(Messenger* messenger);

  // Returns whether any messenger takes such a message.
  bool send(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
            const VkDebugUtilsMessengerCallbackDataEXT& data);

  // Tells the messengers or, if none listens to errors, standard error.
  void report_error(VkObjectType type, const Object& subject, const std::string& message);

 private:
  std::mutex mutex_;
  List<Messenger> messengers_;
};

}  // namespace scoria::vk
