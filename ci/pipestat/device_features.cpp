#include "device_features.h"

#include <stdexcept>

#include "vulkan_util.h"

namespace scoria::pipestat {
namespace {

template <typename Head, typename Link>
void chain(Head& head, Link& link, VkStructureType type) {
  link.sType = type;
  link.pNext = head.pNext;
  head.pNext = &link;
}

}  // namespace

DeviceFeatures::DeviceFeatures(VkPhysicalDevice device) {
  for (const auto& extension : enumerate<VkExtensionProperties>(
           {}, vkEnumerateDeviceExtensionProperties, device, nullptr)) {
    offered_.insert(extension.extensionName);
  }
  query_properties(device);
  query_features(device);
}

bool DeviceFeatures::enable_if_offered(const char* extension) {
  if (!has_extension(extension)) return false;
  extensions_to_enable.push_back(extension);
  return true;
}

void DeviceFeatures::query_properties(VkPhysicalDevice device) {
  vkGetPhysicalDeviceProperties(device, &properties);
  if (properties.apiVersion < VK_API_VERSION_1_1) {
    throw std::runtime_error("the device must support Vulkan 1.1");
  }
  VkPhysicalDeviceProperties2 head{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  chain(head, subgroup, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
  if (properties.apiVersion >= VK_API_VERSION_1_2) {
    chain(head, float_controls, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES);
  }
  vkGetPhysicalDeviceProperties2(device, &head);
}

void DeviceFeatures::query_features(VkPhysicalDevice device) {
  core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  if (properties.apiVersion >= VK_API_VERSION_1_2) {
    chain(core, v11, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    chain(core, v12, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  }
  if (properties.apiVersion >= VK_API_VERSION_1_3) {
    chain(core, v13, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
  }

  const auto add = [this](const char* extension, auto& features, VkStructureType type) {
    if (enable_if_offered(extension)) chain(core, features, type);
  };
  add("VK_KHR_acceleration_structure", acceleration_structure,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR);
  add("VK_EXT_shader_atomic_float", atomic_float,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT);
  add("VK_EXT_shader_atomic_float2", atomic_float2,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT);
  add("VK_KHR_fragment_shader_barycentric", barycentric,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR);
  add("VK_KHR_shader_clock", clock, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR);
  add("VK_KHR_pipeline_executable_properties", executable_properties,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR);
  add("VK_KHR_workgroup_memory_explicit_layout", explicit_layout,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR);
  add("VK_EXT_shader_image_atomic_int64", image_int64,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT);
  add("VK_EXT_fragment_shader_interlock", interlock,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT);
  add("VK_KHR_ray_query", ray_query, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR);
  add("VK_KHR_fragment_shading_rate", shading_rate,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR);
  add("VK_EXT_transform_feedback", transform_feedback,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT);

  for (const char* without_features :
       {"VK_KHR_deferred_host_operations", "VK_KHR_shader_non_semantic_info",
        "VK_EXT_shader_stencil_export", "VK_EXT_shader_subgroup_ballot",
        "VK_EXT_shader_subgroup_vote", "VK_EXT_shader_viewport_index_layer",
        "VK_GOOGLE_hlsl_functionality1", "VK_GOOGLE_user_type"}) {
    enable_if_offered(without_features);
  }
  vkGetPhysicalDeviceFeatures2(device, &core);
}

}  // namespace scoria::pipestat
