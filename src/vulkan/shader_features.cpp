// What every back end offers to shaders. A vendor adds what its hardware has beyond this.
#include "vulkan/description.h"

namespace scoria::vk {
namespace {

void describe_types(Description& description) {
  Features& features = description.features;
  features.shaderInt8 = VK_TRUE;
  features.shaderInt16 = VK_TRUE;
  features.shaderInt64 = VK_TRUE;
  features.shaderFloat16 = VK_TRUE;
  features.storageBuffer8BitAccess = VK_TRUE;
  features.storageBuffer16BitAccess = VK_TRUE;
  features.scalarBlockLayout = VK_TRUE;
}

void describe_subgroups(Description& description) {
  description.features.shaderSubgroupExtendedTypes = VK_TRUE;
  description.features.subgroupBroadcastDynamicId = VK_TRUE;
  description.properties.subgroupSupportedOperations |=
      VK_SUBGROUP_FEATURE_VOTE_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT |
      VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT |
      VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT | VK_SUBGROUP_FEATURE_CLUSTERED_BIT |
      VK_SUBGROUP_FEATURE_QUAD_BIT;
}

void describe_memory(Description& description) {
  Features& features = description.features;
  features.vulkanMemoryModel = VK_TRUE;
  features.vulkanMemoryModelDeviceScope = VK_TRUE;
  features.bufferDeviceAddress = VK_TRUE;
  features.variablePointers = VK_TRUE;
  features.variablePointersStorageBuffer = VK_TRUE;
  features.shaderZeroInitializeWorkgroupMemory = VK_TRUE;
}

void describe_descriptor_indexing(Description& description) {
  Features& features = description.features;
  for (VkBool32* feature : {&features.descriptorIndexing,
                            &features.runtimeDescriptorArray,
                            &features.shaderSampledImageArrayDynamicIndexing,
                            &features.shaderStorageImageArrayDynamicIndexing,
                            &features.shaderInputAttachmentArrayDynamicIndexing,
                            &features.shaderUniformTexelBufferArrayDynamicIndexing,
                            &features.shaderStorageTexelBufferArrayDynamicIndexing,
                            &features.shaderUniformBufferArrayNonUniformIndexing,
                            &features.shaderStorageBufferArrayNonUniformIndexing,
                            &features.shaderSampledImageArrayNonUniformIndexing,
                            &features.shaderStorageImageArrayNonUniformIndexing,
                            &features.shaderInputAttachmentArrayNonUniformIndexing,
                            &features.shaderUniformTexelBufferArrayNonUniformIndexing,
                            &features.shaderStorageTexelBufferArrayNonUniformIndexing,
                            &features.descriptorBindingUniformBufferUpdateAfterBind,
                            &features.descriptorBindingStorageBufferUpdateAfterBind,
                            &features.descriptorBindingSampledImageUpdateAfterBind,
                            &features.descriptorBindingStorageImageUpdateAfterBind,
                            &features.descriptorBindingUniformTexelBufferUpdateAfterBind,
                            &features.descriptorBindingStorageTexelBufferUpdateAfterBind,
                            &features.descriptorBindingInlineUniformBlockUpdateAfterBind,
                            &features.descriptorBindingUpdateUnusedWhilePending,
                            &features.descriptorBindingPartiallyBound,
                            &features.descriptorBindingVariableDescriptorCount}) {
    *feature = VK_TRUE;
  }
}

void describe_arithmetic(Description& description) {
  description.features.shaderIntegerDotProduct = VK_TRUE;
  Properties& properties = description.properties;
  properties.shaderSignedZeroInfNanPreserveFloat16 = VK_TRUE;
  properties.shaderSignedZeroInfNanPreserveFloat32 = VK_TRUE;
  properties.shaderRoundingModeRTEFloat16 = VK_TRUE;
  properties.shaderRoundingModeRTEFloat32 = VK_TRUE;
}

}  // namespace

void describe_common_shader_features(Description& description) {
  describe_types(description);
  describe_subgroups(description);
  describe_memory(description);
  describe_descriptor_indexing(description);
  describe_arithmetic(description);
}

}  // namespace scoria::vk
