// A Vulkan instance and device with every offered feature enabled.
#pragma once

#include <memory>

#include <vulkan/vulkan_core.h>

#include "device_features.h"

namespace scoria::pipestat {

class Device {
 public:
  // Without `robust`, robustBufferAccess and robustImageAccess stay off.
  Device(uint32_t index, bool robust);

  VkDevice handle() const { return device_.get(); }
  const DeviceFeatures& features() const { return features_; }

 private:
  struct Deleter {
    void operator()(VkInstance instance) const { vkDestroyInstance(instance, nullptr); }
    void operator()(VkDevice device) const { vkDestroyDevice(device, nullptr); }
  };

  std::unique_ptr<VkInstance_T, Deleter> instance_;
  VkPhysicalDevice physical_;
  DeviceFeatures features_;
  std::unique_ptr<VkDevice_T, Deleter> device_;
};

}  // namespace scoria::pipestat
