#include "support.h"

#include "result.h"

namespace scoria::pipestat {
namespace {

struct CapabilitySupport {
  std::string name;
  bool offered;
};

CapabilitySupport look_up(const DeviceFeatures& f, spv::Capability capability) {
  const VkPhysicalDeviceFeatures& core = f.core.features;
  const VkPhysicalDeviceFloatControlsProperties& fp = f.float_controls;
  const bool vulkan13 = f.properties.apiVersion >= VK_API_VERSION_1_3;
  const auto subgroup = [&](VkFlags operation) {
    return f.subgroup.supportedOperations & operation;
  };

#define CAPABILITY(name, condition) \
  case spv::Capability##name:       \
    return { #name, bool(condition) }

  switch (capability) {
    CAPABILITY(Matrix, true);
    CAPABILITY(Shader, true);
    CAPABILITY(InputAttachment, true);
    CAPABILITY(Sampled1D, true);
    CAPABILITY(Image1D, true);
    CAPABILITY(SampledBuffer, true);
    CAPABILITY(ImageBuffer, true);
    CAPABILITY(ImageQuery, true);
    CAPABILITY(DerivativeControl, true);
    CAPABILITY(StorageImageExtendedFormats, true);
    CAPABILITY(DeviceGroup, true);
    CAPABILITY(Geometry, core.geometryShader);
    CAPABILITY(Tessellation, core.tessellationShader);
    CAPABILITY(Float64, core.shaderFloat64);
    CAPABILITY(Int64, core.shaderInt64);
    CAPABILITY(Int16, core.shaderInt16);
    CAPABILITY(ImageGatherExtended, core.shaderImageGatherExtended);
    CAPABILITY(StorageImageMultisample, core.shaderStorageImageMultisample);
    CAPABILITY(ImageMSArray, core.shaderStorageImageMultisample);
    CAPABILITY(UniformBufferArrayDynamicIndexing, core.shaderUniformBufferArrayDynamicIndexing);
    CAPABILITY(SampledImageArrayDynamicIndexing, core.shaderSampledImageArrayDynamicIndexing);
    CAPABILITY(StorageBufferArrayDynamicIndexing, core.shaderStorageBufferArrayDynamicIndexing);
    CAPABILITY(StorageImageArrayDynamicIndexing, core.shaderStorageImageArrayDynamicIndexing);
    CAPABILITY(ClipDistance, core.shaderClipDistance);
    CAPABILITY(CullDistance, core.shaderCullDistance);
    CAPABILITY(ImageCubeArray, core.imageCubeArray);
    CAPABILITY(SampledCubeArray, core.imageCubeArray);
    CAPABILITY(SampleRateShading, core.sampleRateShading);
    CAPABILITY(InterpolationFunction, core.sampleRateShading);
    CAPABILITY(SparseResidency, core.shaderResourceResidency);
    CAPABILITY(MinLod, core.shaderResourceMinLod);
    CAPABILITY(StorageImageReadWithoutFormat, core.shaderStorageImageReadWithoutFormat || vulkan13);
    CAPABILITY(StorageImageWriteWithoutFormat,
               core.shaderStorageImageWriteWithoutFormat || vulkan13);
    CAPABILITY(MultiViewport, core.multiViewport);
    CAPABILITY(DrawParameters, f.v11.shaderDrawParameters);
    CAPABILITY(MultiView, f.v11.multiview);
    CAPABILITY(VariablePointersStorageBuffer, f.v11.variablePointersStorageBuffer);
    CAPABILITY(VariablePointers, f.v11.variablePointers);
    CAPABILITY(StorageBuffer16BitAccess, f.v11.storageBuffer16BitAccess);
    CAPABILITY(UniformAndStorageBuffer16BitAccess, f.v11.uniformAndStorageBuffer16BitAccess);
    CAPABILITY(StoragePushConstant16, f.v11.storagePushConstant16);
    CAPABILITY(StorageInputOutput16, f.v11.storageInputOutput16);
    CAPABILITY(GroupNonUniform, subgroup(VK_SUBGROUP_FEATURE_BASIC_BIT));
    CAPABILITY(GroupNonUniformVote, subgroup(VK_SUBGROUP_FEATURE_VOTE_BIT));
    CAPABILITY(GroupNonUniformArithmetic, subgroup(VK_SUBGROUP_FEATURE_ARITHMETIC_BIT));
    CAPABILITY(GroupNonUniformBallot, subgroup(VK_SUBGROUP_FEATURE_BALLOT_BIT));
    CAPABILITY(GroupNonUniformShuffle, subgroup(VK_SUBGROUP_FEATURE_SHUFFLE_BIT));
    CAPABILITY(GroupNonUniformShuffleRelative, subgroup(VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT));
    CAPABILITY(GroupNonUniformClustered, subgroup(VK_SUBGROUP_FEATURE_CLUSTERED_BIT));
    CAPABILITY(GroupNonUniformQuad, subgroup(VK_SUBGROUP_FEATURE_QUAD_BIT));
    CAPABILITY(Float16, f.v12.shaderFloat16);
    CAPABILITY(Int8, f.v12.shaderInt8);
    CAPABILITY(Int64Atomics, f.v12.shaderBufferInt64Atomics);
    CAPABILITY(StorageBuffer8BitAccess, f.v12.storageBuffer8BitAccess);
    CAPABILITY(UniformAndStorageBuffer8BitAccess, f.v12.uniformAndStorageBuffer8BitAccess);
    CAPABILITY(StoragePushConstant8, f.v12.storagePushConstant8);
    CAPABILITY(ShaderNonUniform, f.v12.runtimeDescriptorArray);
    CAPABILITY(RuntimeDescriptorArray, f.v12.runtimeDescriptorArray);
    CAPABILITY(UniformTexelBufferArrayDynamicIndexing,
               f.v12.shaderUniformTexelBufferArrayDynamicIndexing);
    CAPABILITY(StorageTexelBufferArrayDynamicIndexing,
               f.v12.shaderStorageTexelBufferArrayDynamicIndexing);
    CAPABILITY(UniformBufferArrayNonUniformIndexing,
               f.v12.shaderUniformBufferArrayNonUniformIndexing);
    CAPABILITY(SampledImageArrayNonUniformIndexing,
               f.v12.shaderSampledImageArrayNonUniformIndexing);
    CAPABILITY(StorageBufferArrayNonUniformIndexing,
               f.v12.shaderStorageBufferArrayNonUniformIndexing);
    CAPABILITY(StorageImageArrayNonUniformIndexing,
               f.v12.shaderStorageImageArrayNonUniformIndexing);
    CAPABILITY(VulkanMemoryModel, f.v12.vulkanMemoryModel);
    CAPABILITY(VulkanMemoryModelDeviceScope, f.v12.vulkanMemoryModelDeviceScope);
    CAPABILITY(PhysicalStorageBufferAddresses, f.v12.bufferDeviceAddress);
    CAPABILITY(ShaderViewportIndex, f.v12.shaderOutputViewportIndex);
    CAPABILITY(ShaderLayer, f.v12.shaderOutputLayer);
    CAPABILITY(DenormPreserve, fp.shaderDenormPreserveFloat16 || fp.shaderDenormPreserveFloat32);
    CAPABILITY(DenormFlushToZero,
               fp.shaderDenormFlushToZeroFloat16 || fp.shaderDenormFlushToZeroFloat32);
    CAPABILITY(SignedZeroInfNanPreserve, fp.shaderSignedZeroInfNanPreserveFloat32);
    CAPABILITY(RoundingModeRTE, fp.shaderRoundingModeRTEFloat16 || fp.shaderRoundingModeRTEFloat32);
    CAPABILITY(RoundingModeRTZ, fp.shaderRoundingModeRTZFloat16 || fp.shaderRoundingModeRTZFloat32);
    CAPABILITY(DemoteToHelperInvocation, f.v13.shaderDemoteToHelperInvocation);
    CAPABILITY(DotProduct, f.v13.shaderIntegerDotProduct);
    CAPABILITY(DotProductInputAll, f.v13.shaderIntegerDotProduct);
    CAPABILITY(DotProductInput4x8Bit, f.v13.shaderIntegerDotProduct);
    CAPABILITY(DotProductInput4x8BitPacked, f.v13.shaderIntegerDotProduct);
    CAPABILITY(AtomicFloat32AddEXT, f.atomic_float.shaderBufferFloat32AtomicAdd);
    CAPABILITY(AtomicFloat32MinMaxEXT, f.atomic_float2.shaderBufferFloat32AtomicMinMax);
    CAPABILITY(FragmentBarycentricKHR, f.barycentric.fragmentShaderBarycentric);
    CAPABILITY(ShaderClockKHR, f.clock.shaderSubgroupClock);
    CAPABILITY(WorkgroupMemoryExplicitLayoutKHR, f.explicit_layout.workgroupMemoryExplicitLayout);
    CAPABILITY(Int64ImageEXT, f.image_int64.shaderImageInt64Atomics);
    CAPABILITY(FragmentShaderPixelInterlockEXT, f.interlock.fragmentShaderPixelInterlock);
    CAPABILITY(FragmentShaderSampleInterlockEXT, f.interlock.fragmentShaderSampleInterlock);
    CAPABILITY(RayQueryKHR, f.ray_query.rayQuery);
    CAPABILITY(FragmentShadingRateKHR, f.shading_rate.pipelineFragmentShadingRate);
    CAPABILITY(TransformFeedback, f.transform_feedback.transformFeedback);
    CAPABILITY(StencilExportEXT, f.has_extension("VK_EXT_shader_stencil_export"));
    CAPABILITY(SubgroupBallotKHR, f.has_extension("VK_EXT_shader_subgroup_ballot"));
    CAPABILITY(SubgroupVoteKHR, f.has_extension("VK_EXT_shader_subgroup_vote"));
    CAPABILITY(ShaderViewportIndexLayerEXT, f.has_extension("VK_EXT_shader_viewport_index_layer"));
    default:
      return {std::to_string(capability), false};
  }
#undef CAPABILITY
}

uint32_t newest_spirv_version(uint32_t api_version) {
  if (api_version >= VK_API_VERSION_1_3) return 0x10600;
  return api_version >= VK_API_VERSION_1_2 ? 0x10500 : 0x10300;
}

void require(bool offered, const std::string& what) {
  if (!offered) throw Rejection("skipped", what);
}

bool fits(const std::map<uint32_t, Slot>& slots, uint32_t limit) {
  return slots.empty() || slots.rbegin()->first < limit;
}

}  // namespace

void require_support(const DeviceFeatures& features, const Shader& shader) {
  const Reflection& needs = shader.reflection;
  require(shader.module.version() <= newest_spirv_version(features.properties.apiVersion),
          "SPIR-V version");
  for (const spv::Capability capability : needs.capabilities) {
    const auto [name, offered] = look_up(features, capability);
    require(offered, "capability " + name);
  }

  const VkPhysicalDeviceLimits& limits = features.properties.limits;
  for (const Descriptor& descriptor : needs.descriptors) {
    require(descriptor.set < limits.maxBoundDescriptorSets, "maxBoundDescriptorSets");
  }
  require(needs.push_constant_bytes <= limits.maxPushConstantsSize, "maxPushConstantsSize");
  require(fits(needs.vertex_inputs, limits.maxVertexInputAttributes), "maxVertexInputAttributes");
  require(fits(needs.color_outputs, limits.maxColorAttachments), "maxColorAttachments");
  require(fits(needs.input_attachments, limits.maxPerStageDescriptorInputAttachments),
          "maxPerStageDescriptorInputAttachments");
  require(!needs.dual_source_output || features.core.features.dualSrcBlend, "dualSrcBlend");
}

}  // namespace scoria::pipestat
