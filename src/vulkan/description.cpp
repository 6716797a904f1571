#include "vulkan/description.h"

#include <cstdio>

#include "compiler/request.h"
#include "vulkan/structs.h"

namespace scoria::vk {
namespace {

constexpr uint32_t kMaxDescriptors = 1 << 20;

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

// These count all descriptors of a layout, so they apply although none can be updated after
// binding.
void describe_update_after_bind_limits(Properties& properties) {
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

void describe_execution(Properties& properties) {
  properties.maxComputeWorkGroupCount = {65535, 65535, 65535};
  properties.requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT;
  properties.subgroupSupportedStages = VK_SHADER_STAGE_COMPUTE_BIT;
  properties.subgroupSupportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT;
  properties.denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
  properties.roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
  properties.maxTimelineSemaphoreValueDifference = UINT64_MAX;
  properties.discreteQueuePriorities = 2;
  properties.timestampPeriod = 1;
}

// No shader can use an image, so these are the least that Vulkan allows.
void describe_image_limits(Properties& properties) {
  properties.maxImageDimension1D = 4096;
  properties.maxImageDimension2D = 4096;
  properties.maxImageDimension3D = 256;
  properties.maxImageDimensionCube = 4096;
  properties.maxImageArrayLayers = 256;
  properties.maxTexelBufferElements = 65536;
  properties.minTexelBufferOffsetAlignment = 256;
  properties.maxSamplerAllocationCount = 4000;
  properties.maxSamplerLodBias = 2;
  properties.maxSamplerAnisotropy = 1;
  properties.subTexelPrecisionBits = 4;
  properties.mipmapPrecisionBits = 4;
  properties.minTexelOffset = -8;
  properties.maxTexelOffset = 7;
  properties.sampledImageIntegerSampleCounts = VK_SAMPLE_COUNT_1_BIT;
  properties.storageImageSampleCounts = VK_SAMPLE_COUNT_1_BIT;
  properties.framebufferIntegerColorSampleCounts = VK_SAMPLE_COUNT_1_BIT;
  for (VkSampleCountFlags* counts :
       {&properties.sampledImageColorSampleCounts, &properties.sampledImageDepthSampleCounts,
        &properties.sampledImageStencilSampleCounts, &properties.framebufferColorSampleCounts,
        &properties.framebufferDepthSampleCounts, &properties.framebufferStencilSampleCounts,
        &properties.framebufferNoAttachmentsSampleCounts}) {
    *counts = VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_4_BIT;
  }
}

// Likewise, as there is no graphics queue.
void describe_graphics_limits(Properties& properties) {
  properties.maxVertexInputAttributes = 16;
  properties.maxVertexInputBindings = 16;
  properties.maxVertexInputAttributeOffset = 2047;
  properties.maxVertexInputBindingStride = 2048;
  properties.maxVertexOutputComponents = 64;
  properties.maxFragmentInputComponents = 64;
  properties.maxFragmentOutputAttachments = 4;
  properties.maxFragmentCombinedOutputResources = 4;
  properties.maxColorAttachments = 4;
  properties.subPixelPrecisionBits = 4;
  properties.maxDrawIndexedIndexValue = (1 << 24) - 1;
  properties.maxDrawIndirectCount = 1;
  properties.maxViewports = 1;
  properties.maxViewportDimensions = {4096, 4096};
  properties.viewportBoundsRange = {-8192, 8191};
  properties.maxFramebufferWidth = 4096;
  properties.maxFramebufferHeight = 4096;
  properties.maxFramebufferLayers = 256;
  properties.maxSampleMaskWords = 1;
  properties.pointSizeRange = {1, 1};
  properties.lineWidthRange = {1, 1};
  properties.maxMultiviewViewCount = 6;
  properties.maxMultiviewInstanceIndex = (1 << 27) - 1;
  properties.supportedDepthResolveModes = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
  properties.supportedStencilResolveModes = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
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
}

}  // namespace

Description common_description() {
  Description description{.extensions = ExtensionSet::all_of_device()};
  describe_features(description.features);
  describe_driver(description.properties);
  describe_memory_limits(description.properties);
  describe_descriptor_limits(description.properties);
  describe_update_after_bind_limits(description.properties);
  describe_execution(description.properties);
  describe_image_limits(description.properties);
  describe_graphics_limits(description.properties);
  return description;
}

}  // namespace scoria::vk
