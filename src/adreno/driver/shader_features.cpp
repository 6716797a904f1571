#include "adreno/driver/shader_features.h"

namespace scoria::adreno {

void describe_shader_features(const Gpu& gpu, vk::Description& description) {
  vk::Features& features = description.features;
  // These are loads of words and shifts.
  features.uniformAndStorageBuffer8BitAccess = VK_TRUE;
  features.uniformAndStorageBuffer16BitAccess = VK_TRUE;
  features.storagePushConstant8 = VK_TRUE;
  features.storagePushConstant16 = VK_TRUE;

  // A sum is a loop around a compare-and-swap.
  description.extensions.add({vk::Extension::ext_shader_atomic_float});
  features.shaderBufferFloat32Atomics = VK_TRUE;
  features.shaderBufferFloat32AtomicAdd = VK_TRUE;
  features.shaderSharedFloat32Atomics = VK_TRUE;
  features.shaderSharedFloat32AtomicAdd = VK_TRUE;

  // Fibers that part always rejoin at the end of their if or loop.
  description.extensions.add({vk::Extension::khr_shader_subgroup_uniform_control_flow});
  features.shaderSubgroupUniformControlFlow = VK_TRUE;

  vk::Properties& properties = description.properties;
  properties.integerDotProduct4x8BitPackedUnsignedAccelerated = gpu.can.has_dp4acc;
  properties.integerDotProduct4x8BitPackedSignedAccelerated = gpu.can.has_dp4acc;
  // Without getfiberid, only the local id tells a fiber its number. To offer quad operations
  // would be to offer them to fragment shaders.
  if (!gpu.can.has_getfiberid) {
    properties.subgroupSupportedStages = VK_SHADER_STAGE_COMPUTE_BIT;
    properties.subgroupSupportedOperations &= ~VK_SUBGROUP_FEATURE_QUAD_BIT;
    properties.subgroupQuadOperationsInAllStages = VK_FALSE;
  }
  properties.shaderDenormFlushToZeroFloat16 = VK_TRUE;
  properties.shaderDenormFlushToZeroFloat32 = VK_TRUE;
}

}  // namespace scoria::adreno
