#include "device.h"

#include "vulkan_util.h"

namespace scoria::pipestat {
namespace {

VkInstance create_instance() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "pipestat",
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  VkInstance instance;
  check(vkCreateInstance(&info, nullptr, &instance), "vkCreateInstance");
  return instance;
}

VkPhysicalDevice physical_device(VkInstance instance, uint32_t index) {
  const auto devices = enumerate<VkPhysicalDevice>({}, vkEnumeratePhysicalDevices, instance);
  if (index >= devices.size()) throw std::runtime_error("no device " + std::to_string(index));
  return devices[index];
}

}  // namespace

Device::Device(uint32_t index, bool robust)
    : instance_(create_instance()),
      physical_(physical_device(instance_.get(), index)),
      features_(physical_) {
  if (!robust) {
    features_.core.features.robustBufferAccess = VK_FALSE;
    features_.v13.robustImageAccess = VK_FALSE;
  }
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = &features_.core,
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue,
      .enabledExtensionCount = uint32_t(features_.extensions_to_enable.size()),
      .ppEnabledExtensionNames = features_.extensions_to_enable.data()};
  VkDevice device;
  check(vkCreateDevice(physical_, &info, nullptr, &device), "vkCreateDevice");
  device_.reset(device);
}

}  // namespace scoria::pipestat
