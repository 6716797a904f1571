#include "vulkan/harness/device.h"

#include <algorithm>
#include <stdexcept>

namespace scoria::test {
namespace {

constexpr const char* kExecutableProperties = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;

std::vector<VkQueueFamilyProperties> queue_families(VkPhysicalDevice physical) {
  return enumerate<VkQueueFamilyProperties>([&](uint32_t* count, VkQueueFamilyProperties* items) {
    vkGetPhysicalDeviceQueueFamilyProperties(physical, count, items);
  });
}

uint32_t choose_queue_family(VkPhysicalDevice physical) {
  const auto all = queue_families(physical);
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
      features_(physical),
      has_executable_properties_(features_.has_extension(kExecutableProperties)),
      queue_family_(choose_queue_family(physical)) {
  vkGetPhysicalDeviceProperties(physical, &properties_);
  ShaderFeatures enabled(physical);
  enabled.core.features.robustBufferAccess = options.robust_buffer_access;
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
      .pNext = options.features,
      .pipelineExecutableInfo = VK_TRUE};
  enabled.vulkan12.pNext = has_executable_properties_ ? &executables : options.features;
  if (options.vulkan13 && properties_.apiVersion >= VK_API_VERSION_1_3) {
    enabled.vulkan13.pNext = std::exchange(enabled.vulkan12.pNext, &enabled.vulkan13);
  }
  std::vector<const char*> extensions = options.extensions;
  for (const char* name : {kExecutableProperties, VK_EXT_SHADER_SUBGROUP_BALLOT_EXTENSION_NAME,
                           VK_EXT_SHADER_SUBGROUP_VOTE_EXTENSION_NAME}) {
    if (features_.has_extension(name)) extensions.push_back(name);
  }

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &enabled.core,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  check(vkCreateDevice(physical, &info, allocator_, &handle_), "vkCreateDevice");
  vkGetDeviceQueue(handle_, queue_family_, 0, &queue_);
}

Device::~Device() { vkDestroyDevice(handle_, allocator_); }

bool Device::can_draw() const {
  return (queue_families(physical_)[queue_family_].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0;
}

VkFormatProperties Device::format_properties(VkFormat format) const {
  VkFormatProperties properties{};
  vkGetPhysicalDeviceFormatProperties(physical_, format, &properties);
  return properties;
}

uint32_t Device::memory_type(uint32_t allowed_types, VkMemoryPropertyFlags wanted) const {
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; type++) {
    const bool suitable = (memory.memoryTypes[type].propertyFlags & wanted) == wanted;
    if (suitable && (allowed_types >> type & 1)) return type;
  }
  throw std::runtime_error("the device has no suitable type of memory");
}

Owned<VkFence> Device::create_fence(VkFenceCreateFlags flags) const {
  return create(vkCreateFence, vkDestroyFence,
                {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = flags});
}

}  // namespace scoria::test
