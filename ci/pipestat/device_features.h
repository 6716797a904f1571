// Everything a physical device offers that can matter to a shader, ready to be enabled.
#pragma once

#include <set>
#include <string>
#include <vector>

#include <vulkan/vulkan_core.h>

namespace scoria::pipestat {

// Structures that the device does not know stay zeroed, so they read as "not offered".
class DeviceFeatures {
 public:
  explicit DeviceFeatures(VkPhysicalDevice device);
  DeviceFeatures(const DeviceFeatures&) = delete;  // The members are chained by address.
  DeviceFeatures& operator=(const DeviceFeatures&) = delete;

  bool has_extension(const char* name) const { return offered_.contains(name); }

  std::vector<const char*> extensions_to_enable;

  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceSubgroupProperties subgroup{};
  VkPhysicalDeviceFloatControlsProperties float_controls{};

  VkPhysicalDeviceFeatures2 core{};  // head of the feature chain
  VkPhysicalDeviceVulkan11Features v11{};
  VkPhysicalDeviceVulkan12Features v12{};
  VkPhysicalDeviceVulkan13Features v13{};
  VkPhysicalDeviceAccelerationStructureFeaturesKHR acceleration_structure{};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float{};
  VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT atomic_float2{};
  VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR barycentric{};
  VkPhysicalDeviceShaderClockFeaturesKHR clock{};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executable_properties{};
  VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR explicit_layout{};
  VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT image_int64{};
  VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT interlock{};
  VkPhysicalDeviceRayQueryFeaturesKHR ray_query{};
  VkPhysicalDeviceFragmentShadingRateFeaturesKHR shading_rate{};
  VkPhysicalDeviceTransformFeedbackFeaturesEXT transform_feedback{};

 private:
  void query_properties(VkPhysicalDevice device);
  void query_features(VkPhysicalDevice device);
  bool enable_if_offered(const char* extension);

  std::set<std::string> offered_;
};

}  // namespace scoria::pipestat
