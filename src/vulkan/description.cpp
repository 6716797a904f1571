#include "vulkan/description.h"

#include <cstdio>

#include "compiler/request.h"
#include "vulkan/graphics_state.h"
#include "vulkan/structs.h"

namespace scoria::vk {
namespace {

constexpr uint32_t kMaxDescriptors = 1 << 20;
constexpr uint32_t kMaxExtent = 1 << (kMaxImageLevels - 1);

void describe_driver(Properties& properties) {
  unsigned major = 0;
  unsigned minor = 0;
  unsigned patch = 0;
  std::sscanf(SCORIA_VERSION, "%u.%u.%u", &major, &minor, &patch);  // NOLINT(cert-err34-c)
  properties.apiVersion = kApiVersion;
  properties.driverVersion = VK_MAKE_API_VERSION(0, major, minor, patch);
  // The driver id and the conformance version stay 0: Khronos has given Scoria neither.
  copy_text("Scoria", properties.driverName);
  copy_text("Scoria " SCORIA_VERSION, properties.driverInfo);
}

void describe_memory_limits(Properties& properties) {
  properties.maxUniformBufferRange = 1 << 16;
  properties.maxStorageBufferRange = 1 << 27;
  properties.maxMemoryAllocationCount = UINT32_MAX;
  properties.maxMemoryAllocationSize = UINT32_MAX & ~0xffffU;
  properties.maxBufferSize = properties.maxMemoryAllocationSize;
  properties.bufferImageGranularity = 1;
  properties.minMemoryMapAlignment = 4096;
  properties.nonCoherentAtomSize = 64;
  properties.optimalBufferCopyOffsetAlignment = 1;
  properties.optimalBufferCopyRowPitchAlignment = 1;
}

void describe_descriptor_limits(Properties& properties) {
  properties.maxBoundDescriptorSets = kMaxDescriptorSets;
  properties.maxPushDescriptors = kMaxPushDescriptors;
  properties.maxPushConstantsSize = kMaxPushConstantBytes;
  properties.maxDescriptorSetUniformBuffersDynamic = kMaxDynamicBuffersOfAKind;
  properties.maxDescriptorSetStorageBuffersDynamic = kMaxDynamicBuffersOfAKind;
  for (uint32_t* limit :
       {&properties.maxPerSetDescriptors, &properties.maxPerStageResources,
        &properties.maxPerStageDescriptorSamplers, &properties.maxPerStageDescriptorUniformBuffers,
        &properties.maxPerStageDescriptorStorageBuffers,
        &properties.maxPerStageDescriptorSampledImages,
        &properties.maxPerStageDescriptorStorageImages,
        &properties.maxPerStageDescriptorInputAttachments, &properties.maxDescriptorSetSamplers,
        &properties.maxDescriptorSetUniformBuffers, &properties.maxDescriptorSetStorageBuffers,
        &properties.maxDescriptorSetSampledImages, &properties.maxDescriptorSetStorageImages,
        &properties.maxDescriptorSetInputAttachments}) {
    *limit = kMaxDescriptors;
  }
}

void describe_update_after_bind_limits(Properties& properties) {
  properties.maxUpdateAfterBindDescriptorsInAllPools = UINT32_MAX;
  properties.robustBufferAccessUpdateAfterBind = VK_TRUE;
  properties.maxDescriptorSetUpdateAfterBindUniformBuffersDynamic = kMaxDynamicBuffersOfAKind;
  properties.maxDescriptorSetUpdateAfterBindStorageBuffersDynamic = kMaxDynamicBuffersOfAKind;
  for (uint32_t* limit : {&properties.maxPerStageUpdateAfterBindResources,
                          &properties.maxPerStageDescriptorUpdateAfterBindSamplers,
                          &properties.maxPerStageDescriptorUpdateAfterBindUniformBuffers,
                          &properties.maxPerStageDescriptorUpdateAfterBindStorageBuffers,
                          &properties.maxPerStageDescriptorUpdateAfterBindSampledImages,
                          &properties.maxPerStageDescriptorUpdateAfterBindStorageImages,
                          &properties.maxPerStageDescriptorUpdateAfterBindInputAttachments,
                          &properties.maxDescriptorSetUpdateAfterBindSamplers,
                          &properties.maxDescriptorSetUpdateAfterBindUniformBuffers,
                          &properties.maxDescriptorSetUpdateAfterBindStorageBuffers,
                          &properties.maxDescriptorSetUpdateAfterBindSampledImages,
                          &properties.maxDescriptorSetUpdateAfterBindStorageImages,
                          &properties.maxDescriptorSetUpdateAfterBindInputAttachments}) {
    *limit = kMaxDescriptors;
  }
}

void describe_inline_uniform_limits(Properties& properties) {
  constexpr uint32_t kMaxBlocks = 32;
  properties.maxInlineUniformBlockSize = 4096;
  properties.maxInlineUniformTotalSize = kMaxBlocks * properties.maxInlineUniformBlockSize;
  properties.maxPerStageDescriptorInlineUniformBlocks = kMaxBlocks;
  properties.maxPerStageDescriptorUpdateAfterBindInlineUniformBlocks = kMaxBlocks;
  properties.maxDescriptorSetInlineUniformBlocks = kMaxBlocks;
  properties.maxDescriptorSetUpdateAfterBindInlineUniformBlocks = kMaxBlocks;
}

void describe_execution(Properties& properties) {
  properties.maxComputeWorkGroupCount = {65535, 65535, 65535};
  properties.requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT;
  properties.subgroupSupportedStages = VK_SHADER_STAGE_COMPUTE_BIT;
  properties.subgroupSupportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT;
  properties.denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
  properties.roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
  properties.maxTimelineSemaphoreValueDifference = UINT64_MAX;
  properties.discreteQueuePriorities = 2;
  properties.timestampComputeAndGraphics = VK_TRUE;
  properties.timestampPeriod = 1;
}

void describe_image_limits(Properties& properties) {
  properties.maxImageDimension1D = kMaxExtent;
  properties.maxImageDimension2D = kMaxExtent;
  properties.maxImageDimension3D = 2048;
  properties.maxImageDimensionCube = kMaxExtent;
  properties.maxImageArrayLayers = 2048;
  properties.maxTexelBufferElements = 1 << 27;
  properties.minTexelBufferOffsetAlignment = 256;
  properties.maxSamplerAllocationCount = 1 << 16;
  properties.maxSamplerLodBias = 15;
  properties.maxSamplerAnisotropy = 1;
  properties.subTexelPrecisionBits = 8;
  properties.mipmapPrecisionBits = 8;
  properties.minTexelOffset = -8;
  properties.maxTexelOffset = 7;
  properties.minTexelGatherOffset = -8;
  properties.maxTexelGatherOffset = 7;
  properties.storageImageSampleCounts = VK_SAMPLE_COUNT_1_BIT;
  for (VkSampleCountFlags* counts :
       {&properties.sampledImageColorSampleCounts, &properties.sampledImageIntegerSampleCounts,
        &properties.framebufferIntegerColorSampleCounts, &properties.sampledImageDepthSampleCounts,
        &properties.sampledImageStencilSampleCounts, &properties.framebufferColorSampleCounts,
        &properties.framebufferDepthSampleCounts, &properties.framebufferStencilSampleCounts,
        &properties.framebufferNoAttachmentsSampleCounts}) {
    *counts = VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_4_BIT;
  }
}

void describe_shader_interface_limits(Properties& properties) {
  properties.maxVertexInputAttributes = kMaxVertexAttributes;
  properties.maxVertexInputBindings = kMaxVertexBindings;
  properties.maxVertexInputAttributeOffset = 2047;
  properties.maxVertexInputBindingStride = 2048;
  properties.maxVertexOutputComponents = 124;
  properties.maxFragmentInputComponents = 124;
  properties.maxFragmentOutputAttachments = kMaxColorTargets;
  properties.maxFragmentCombinedOutputResources = kMaxDescriptors;
}

void describe_graphics_limits(Properties& properties) {
  properties.maxColorAttachments = kMaxColorTargets;
  properties.subPixelPrecisionBits = 8;
  properties.maxDrawIndexedIndexValue = (1 << 24) - 1;
  properties.maxDrawIndirectCount = 1;
  properties.maxViewports = 1;
  properties.maxViewportDimensions = {kMaxExtent, kMaxExtent};
  properties.viewportBoundsRange = {-2.0F * kMaxExtent, 2.0F * kMaxExtent - 1};
  properties.maxFramebufferWidth = kMaxExtent;
  properties.maxFramebufferHeight = kMaxExtent;
  properties.maxFramebufferLayers = 1024;
  properties.maxSampleMaskWords = 1;
  properties.standardSampleLocations = VK_TRUE;
  properties.pointSizeRange = {1, 1};
  properties.lineWidthRange = {1, 1};
  properties.maxMultiviewViewCount = 8;
  properties.maxMultiviewInstanceIndex = INT32_MAX;
  properties.supportedDepthResolveModes = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
  properties.supportedStencilResolveModes = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
  properties.independentResolve = VK_TRUE;
  properties.independentResolveNone = VK_TRUE;
}

void describe_image_features(Features& features) {
  features.robustImageAccess = VK_TRUE;
  features.imageCubeArray = VK_TRUE;
  features.shaderImageGatherExtended = VK_TRUE;
  features.shaderStorageImageExtendedFormats = VK_TRUE;
  features.shaderStorageImageReadWithoutFormat = VK_TRUE;
  features.shaderStorageImageWriteWithoutFormat = VK_TRUE;
  features.samplerMirrorClampToEdge = VK_TRUE;
  features.separateDepthStencilLayouts = VK_TRUE;
  features.texelBufferAlignment = VK_TRUE;
}

void describe_mandatory_graphics_features(Features& features) {
  features.multiview = VK_TRUE;
  features.imagelessFramebuffer = VK_TRUE;
  features.dynamicRendering = VK_TRUE;
  features.extendedDynamicState = VK_TRUE;
  features.extendedDynamicState2 = VK_TRUE;
  features.shaderDrawParameters = VK_TRUE;
  features.shaderDemoteToHelperInvocation = VK_TRUE;
  features.shaderTerminateInvocation = VK_TRUE;
}

void describe_optional_graphics_features(Features& features) {
  features.fullDrawIndexUint32 = VK_TRUE;
  features.multiDrawIndirect = VK_TRUE;
  features.drawIndirectFirstInstance = VK_TRUE;
  features.largePoints = VK_TRUE;
  features.depthClamp = VK_TRUE;
  features.depthBiasClamp = VK_TRUE;
  features.independentBlend = VK_TRUE;
  features.dualSrcBlend = VK_TRUE;
  features.logicOp = VK_TRUE;
  features.extendedDynamicState2LogicOp = VK_TRUE;
  features.sampleRateShading = VK_TRUE;
  features.occlusionQueryPrecise = VK_TRUE;
  features.inheritedQueries = VK_TRUE;
  features.vertexPipelineStoresAndAtomics = VK_TRUE;
  features.fragmentStoresAndAtomics = VK_TRUE;
  features.shaderClipDistance = VK_TRUE;
  features.shaderCullDistance = VK_TRUE;
  features.storageInputOutput16 = VK_TRUE;
}

// Those that Vulkan ties to the features above.
void describe_optional_graphics_limits(Properties& properties) {
  properties.maxFragmentDualSrcAttachments = 1;
  properties.maxClipDistances = 8;
  properties.maxCullDistances = 8;
  properties.maxCombinedClipAndCullDistances = 8;
  properties.minInterpolationOffset = -0.5F;
  properties.maxInterpolationOffset = 0.4375F;
  properties.subPixelInterpolationOffsetBits = 4;
  properties.maxDrawIndexedIndexValue = UINT32_MAX;
  properties.maxDrawIndirectCount = UINT32_MAX;
  properties.pointSizeRange = {1, 1024};
  properties.pointSizeGranularity = 0.125F;
  properties.subgroupSupportedStages |= VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
  properties.subgroupQuadOperationsInAllStages = VK_TRUE;
}

void describe_features(Features& features) {
  features.robustBufferAccess = VK_TRUE;
  features.shaderUniformBufferArrayDynamicIndexing = VK_TRUE;
  features.shaderStorageBufferArrayDynamicIndexing = VK_TRUE;
  features.subgroupSizeControl = VK_TRUE;
  features.computeFullSubgroups = VK_TRUE;
  features.uniformBufferStandardLayout = VK_TRUE;
  features.timelineSemaphore = VK_TRUE;
  features.hostQueryReset = VK_TRUE;
  features.pipelineExecutableInfo = VK_TRUE;
  features.pipelineCreationCacheControl = VK_TRUE;
  features.synchronization2 = VK_TRUE;
  features.maintenance4 = VK_TRUE;
  features.privateData = VK_TRUE;
  features.inlineUniformBlock = VK_TRUE;
}

}  // namespace

Description common_description() {
  Description description{.extensions = ExtensionSet::all_of_device()};
  describe_features(description.features);
  describe_image_features(description.features);
  describe_mandatory_graphics_features(description.features);
  describe_driver(description.properties);
  describe_memory_limits(description.properties);
  describe_descriptor_limits(description.properties);
  describe_update_after_bind_limits(description.properties);
  describe_inline_uniform_limits(description.properties);
  describe_execution(description.properties);
  describe_image_limits(description.properties);
  describe_shader_interface_limits(description.properties);
  describe_graphics_limits(description.properties);
  describe_common_shader_features(description);
  describe_optional_graphics_features(description.features);
  describe_optional_graphics_limits(description.properties);
  return description;
}

void complete_description(Description& description) {
  Properties& properties = description.properties;
  properties.storageTexelBufferOffsetAlignmentBytes = properties.minTexelBufferOffsetAlignment;
  properties.uniformTexelBufferOffsetAlignmentBytes = properties.minTexelBufferOffsetAlignment;
  if (description.features.shaderStorageImageMultisample) {
    properties.storageImageSampleCounts = properties.sampledImageIntegerSampleCounts;
  }
}

}  // namespace scoria::vk
