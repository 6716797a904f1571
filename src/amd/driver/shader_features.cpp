#include "amd/driver/shader_features.h"

namespace scoria::amd {
namespace {

using enum vk::Extension;

void describe_types(vk::Description& description) {
  description.extensions.add(
      {khr_8bit_storage, khr_16bit_storage, khr_shader_float16_int8, ext_scalar_block_layout});
  vk::Features& features = description.features;
  features.shaderInt8 = VK_TRUE;
  features.shaderInt16 = VK_TRUE;
  features.shaderInt64 = VK_TRUE;
  features.shaderFloat16 = VK_TRUE;
  features.shaderFloat64 = VK_TRUE;
  features.storageBuffer8BitAccess = VK_TRUE;
  features.storageBuffer16BitAccess = VK_TRUE;
  features.uniformAndStorageBuffer8BitAccess = VK_TRUE;
  features.uniformAndStorageBuffer16BitAccess = VK_TRUE;
  features.storagePushConstant8 = VK_TRUE;
  features.storagePushConstant16 = VK_TRUE;
  features.scalarBlockLayout = VK_TRUE;
}

void describe_subgroups(vk::Description& description) {
  description.extensions.add(
      {khr_shader_subgroup_extended_types, ext_shader_subgroup_ballot, ext_shader_subgroup_vote});
  description.features.shaderSubgroupExtendedTypes = VK_TRUE;
  description.features.subgroupBroadcastDynamicId = VK_TRUE;
  description.properties.subgroupSupportedOperations |=
      VK_SUBGROUP_FEATURE_VOTE_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT |
      VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT |
      VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT | VK_SUBGROUP_FEATURE_CLUSTERED_BIT |
      VK_SUBGROUP_FEATURE_QUAD_BIT;
}

void describe_memory(vk::Description& description) {
  description.extensions.add({khr_vulkan_memory_model, khr_buffer_device_address,
                              khr_variable_pointers, khr_zero_initialize_workgroup_memory});
  vk::Features& features = description.features;
  features.vulkanMemoryModel = VK_TRUE;
  features.vulkanMemoryModelDeviceScope = VK_TRUE;
  features.bufferDeviceAddress = VK_TRUE;
  features.variablePointers = VK_TRUE;
  features.variablePointersStorageBuffer = VK_TRUE;
  features.shaderZeroInitializeWorkgroupMemory = VK_TRUE;
  features.shaderUniformBufferArrayNonUniformIndexing = VK_TRUE;
  features.shaderStorageBufferArrayNonUniformIndexing = VK_TRUE;
  features.runtimeDescriptorArray = VK_TRUE;
}

void describe_atomics(vk::Description& description) {
  description.extensions.add({khr_shader_atomic_int64, ext_shader_atomic_float});
  vk::Features& features = description.features;
  features.shaderBufferInt64Atomics = VK_TRUE;
  features.shaderSharedInt64Atomics = VK_TRUE;
  features.shaderBufferFloat32Atomics = VK_TRUE;
  features.shaderBufferFloat32AtomicAdd = VK_TRUE;
  features.shaderBufferFloat64Atomics = VK_TRUE;
  features.shaderBufferFloat64AtomicAdd = VK_TRUE;
  features.shaderSharedFloat32Atomics = VK_TRUE;
  features.shaderSharedFloat32AtomicAdd = VK_TRUE;
  features.shaderSharedFloat64Atomics = VK_TRUE;
  features.shaderSharedFloat64AtomicAdd = VK_TRUE;
}

void describe_arithmetic(vk::Description& description) {
  description.extensions.add({khr_shader_integer_dot_product});
  description.features.shaderIntegerDotProduct = VK_TRUE;
  vk::Properties& properties = description.properties;
  properties.integerDotProduct4x8BitPackedUnsignedAccelerated = VK_TRUE;
  properties.integerDotProduct4x8BitPackedSignedAccelerated = VK_TRUE;
  properties.shaderSignedZeroInfNanPreserveFloat16 = VK_TRUE;
  properties.shaderSignedZeroInfNanPreserveFloat32 = VK_TRUE;
  properties.shaderSignedZeroInfNanPreserveFloat64 = VK_TRUE;
  properties.shaderRoundingModeRTEFloat16 = VK_TRUE;
  properties.shaderRoundingModeRTEFloat32 = VK_TRUE;
  properties.shaderRoundingModeRTEFloat64 = VK_TRUE;
}

}  // namespace

void describe_shader_features(vk::Description& description) {
  describe_types(description);
  describe_subgroups(description);
  describe_memory(description);
  describe_atomics(description);
  describe_arithmetic(description);
}

}  // namespace scoria::amd
