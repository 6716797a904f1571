#include "vulkan/harness/shader_features.h"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

namespace scoria::test {

ShaderFeatures::ShaderFeatures(VkPhysicalDevice physical)
    : extensions_(
          enumerate<VkExtensionProperties>([&](uint32_t* count, VkExtensionProperties* items) {
            vkEnumerateDeviceExtensionProperties(physical, nullptr, count, items);
          })) {
  vkGetPhysicalDeviceFeatures2(physical, &core);
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         &subgroups};
  vkGetPhysicalDeviceProperties2(physical, &properties);
  VkPhysicalDeviceFeatures2 newer{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &vulkan13};
  if (properties.properties.apiVersion >= VK_API_VERSION_1_3)
    vkGetPhysicalDeviceFeatures2(physical, &newer);
}

bool ShaderFeatures::has_extension(std::string_view name) const {
  return std::any_of(extensions_.begin(), extensions_.end(),
                     [&](const auto& row) { return row.extensionName == name; });
}

bool ShaderFeatures::has_capability(uint32_t capability) const {
  using namespace spv;
  // The classes of subgroup operations are in the same order in SPIR-V and in Vulkan.
  if (capability >= CapabilityGroupNonUniform && capability <= CapabilityGroupNonUniformQuad)
    return subgroups.supportedOperations >> (capability - CapabilityGroupNonUniform) & 1;
  const std::pair<Capability, bool> optional[] = {
      {CapabilityInt8, vulkan12.shaderInt8},
      {CapabilityInt16, core.features.shaderInt16},
      {CapabilityInt64, core.features.shaderInt64},
      {CapabilityFloat16, vulkan12.shaderFloat16},
      {CapabilityFloat64, core.features.shaderFloat64},
      {CapabilityInt64Atomics,
       vulkan12.shaderBufferInt64Atomics && vulkan12.shaderSharedInt64Atomics},
      {CapabilityStorageBuffer8BitAccess, vulkan12.storageBuffer8BitAccess},
      {CapabilityStorageBuffer16BitAccess, vulkan11.storageBuffer16BitAccess},
      {CapabilityUniformAndStorageBuffer8BitAccess, vulkan12.uniformAndStorageBuffer8BitAccess},
      {CapabilityUniformAndStorageBuffer16BitAccess, vulkan11.uniformAndStorageBuffer16BitAccess},
      {CapabilityStoragePushConstant8, vulkan12.storagePushConstant8},
      {CapabilityStoragePushConstant16, vulkan11.storagePushConstant16},
      {CapabilityPhysicalStorageBufferAddresses, vulkan12.bufferDeviceAddress},
      {CapabilityImageCubeArray, core.features.imageCubeArray},
      {CapabilitySampledCubeArray, core.features.imageCubeArray},
      {CapabilityImageGatherExtended, core.features.shaderImageGatherExtended},
      {CapabilityStorageImageExtendedFormats, core.features.shaderStorageImageExtendedFormats},
      {CapabilityStorageImageReadWithoutFormat, core.features.shaderStorageImageReadWithoutFormat},
      {CapabilityStorageImageWriteWithoutFormat,
       core.features.shaderStorageImageWriteWithoutFormat},
      {CapabilitySampleRateShading, core.features.sampleRateShading},
      {CapabilityClipDistance, core.features.shaderClipDistance},
      {CapabilityCullDistance, core.features.shaderCullDistance},
      {CapabilityDemoteToHelperInvocation, vulkan13.shaderDemoteToHelperInvocation},
      {CapabilitySubgroupBallotKHR, has_extension(VK_EXT_SHADER_SUBGROUP_BALLOT_EXTENSION_NAME)},
      {CapabilitySubgroupVoteKHR, has_extension(VK_EXT_SHADER_SUBGROUP_VOTE_EXTENSION_NAME)},
  };
  return std::none_of(std::begin(optional), std::end(optional),
                      [&](const auto& row) { return row.first == capability && !row.second; });
}

bool ShaderFeatures::suffice_for(std::span<const uint32_t> code) const {
  constexpr size_t kHeaderWords = 5;
  for (size_t at = kHeaderWords; (code[at] & spv::OpCodeMask) == spv::OpCapability; at += 2) {
    if (!has_capability(code[at + 1])) return false;
  }
  return true;
}

}  // namespace scoria::test
