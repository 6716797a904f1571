#include "amd/driver/shader_features.h"

namespace scoria::amd {
namespace {

using enum vk::Extension;

void describe_types(vk::Features& features) {
  features.shaderFloat64 = VK_TRUE;
  features.uniformAndStorageBuffer8BitAccess = VK_TRUE;
  features.uniformAndStorageBuffer16BitAccess = VK_TRUE;
  features.storagePushConstant8 = VK_TRUE;
  features.storagePushConstant16 = VK_TRUE;
}

void describe_atomics(vk::Description& description) {
  description.extensions.add(
      {khr_shader_atomic_int64, ext_shader_atomic_float, ext_shader_atomic_float2});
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
  features.shaderBufferFloat32AtomicMinMax = VK_TRUE;
  features.shaderBufferFloat64AtomicMinMax = VK_TRUE;
  features.shaderSharedFloat32AtomicMinMax = VK_TRUE;
  features.shaderSharedFloat64AtomicMinMax = VK_TRUE;
  features.shaderImageFloat32Atomics = VK_TRUE;
  features.shaderImageFloat32AtomicAdd = VK_TRUE;
  features.shaderImageFloat32AtomicMinMax = VK_TRUE;
}

void describe_arithmetic(vk::Properties& properties) {
  properties.integerDotProduct4x8BitPackedUnsignedAccelerated = VK_TRUE;
  properties.integerDotProduct4x8BitPackedSignedAccelerated = VK_TRUE;
  properties.shaderSignedZeroInfNanPreserveFloat64 = VK_TRUE;
  properties.shaderRoundingModeRTEFloat64 = VK_TRUE;
  properties.denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY;
  properties.shaderDenormPreserveFloat16 = VK_TRUE;
  properties.shaderDenormPreserveFloat32 = VK_TRUE;
  properties.shaderDenormPreserveFloat64 = VK_TRUE;
  properties.shaderDenormFlushToZeroFloat16 = VK_TRUE;
  properties.shaderDenormFlushToZeroFloat32 = VK_TRUE;
  properties.shaderDenormFlushToZeroFloat64 = VK_TRUE;
}

}  // namespace

void describe_shader_features(vk::Description& description) {
  describe_types(description.features);
  describe_atomics(description);
  description.extensions.add({khr_shader_subgroup_uniform_control_flow});
  description.features.shaderSubgroupUniformControlFlow = VK_TRUE;
  describe_arithmetic(description.properties);
}

}  // namespace scoria::amd
