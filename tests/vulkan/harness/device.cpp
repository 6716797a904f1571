#include "vulkan/harness/device.h"

#include <algorithm>
#include <stdexcept>
#include <string_view>

namespace scoria::test {
namespace {

constexpr const char* kExecutableProperties = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;

bool has_extension(VkPhysicalDevice physical, std::string_view name) {
  const auto all =
      enumerate<VkExtensionProperties>([&](uint32_t* count, VkExtensionProperties* items) {
        vkEnumerateDeviceExtensionProperties(physical, nullptr, count, items);
      });
  return std::any_of(all.begin(), all.end(),
                     [&](const auto& row) { return row.extensionName == name; });
}

uint32_t choose_queue_family(VkPhysicalDevice physical) {
  const auto all =
      enumerate<VkQueueFamilyProperties>([&](uint32_t* count, VkQueueFamilyProperties* items) {
        vkGetPhysicalDeviceQueueFamilyProperties(physical, count, items);
      });
  const auto first = std::find_if(all.begin(), all.end(), [](const auto& family) {
    return (family.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0;
  });
  if (first == all.end()) throw std::runtime_error("the device has no compute queue");
  return index_from_environment("SCORIA_TEST_QUEUE_FAMILY", all.size(),
                                static_cast<uint32_t>(first - all.begin()));
}

}  // namespace

Device::Device(VkPhysicalDevice physical, const DeviceOptions& options)
    : physical_(physical),
      allocator_(options.allocator),
      has_executable_properties_(has_extension(physical, kExecutableProperties)),
      queue_family_(choose_queue_family(physical)) {
  vkGetPhysicalDeviceProperties(physical, &properties_);
  VkPhysicalDeviceFeatures supported{};
  vkGetPhysicalDeviceFeatures(physical, &supported);
  const VkPhysicalDeviceFeatures features{
      .robustBufferAccess = options.robust_buffer_access,
      .shaderUniformBufferArrayDynamicIndexing = supported.shaderUniformBufferArrayDynamicIndexing,
      .shaderStorageBufferArrayDynamicIndexing = supported.shaderStorageBufferArrayDynamicIndexing};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
      .pipelineExecutableInfo = VK_TRUE};
  const VkPhysicalDeviceTimelineSemaphoreFeatures timeline{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES,
      .pNext = has_executable_properties_ ? &executables : nullptr,
      .timelineSemaphore = VK_TRUE};

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &timeline,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = has_executable_properties_ ? 1U : 0U,
                                .ppEnabledExtensionNames = &kExecutableProperties,
                                .pEnabledFeatures = &features};
  check(vkCreateDevice(physical, &info, allocator_, &handle_), "vkCreateDevice");
  vkGetDeviceQueue(handle_, queue_family_, 0, &queue_);
}

Device::~Device() { vkDestroyDevice(handle_, allocator_); }

Owned<VkFence> Device::create_fence(VkFenceCreateFlags flags) const {
  return create(vkCreateFence, vkDestroyFence,
                {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = flags});
}

}  // namespace scoria::test
