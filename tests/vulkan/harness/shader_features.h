// The optional features of a physical device that the tests' shaders may need.
#pragma once

#include <span>
#include <string_view>

#include "vulkan/harness/instance.h"

namespace scoria::test {

class ShaderFeatures {
 public:
  explicit ShaderFeatures(VkPhysicalDevice physical);
  ShaderFeatures(const ShaderFeatures&) = delete;
  ShaderFeatures& operator=(const ShaderFeatures&) = delete;

  // Whether the device offers every capability that this SPIR-V module declares.
  bool suffice_for(std::span<const uint32_t> code) const;

  bool has_extension(std::string_view name) const;

  // Not in the chain of `core`, where the structs of its extensions may take its place.
  VkPhysicalDeviceVulkan13Features vulkan13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features vulkan12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features vulkan11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                            &vulkan12};
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &vulkan11};
  VkPhysicalDeviceSubgroupProperties subgroups{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};

 private:
  bool has_capability(uint32_t capability) const;

  std::vector<VkExtensionProperties> extensions_;
};

}  // namespace scoria::test
