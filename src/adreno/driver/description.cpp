#include "adreno/driver/description.h"

#include <unistd.h>

#include <algorithm>

#include "adreno/driver/descriptor_sizes.h"
#include "adreno/driver/packets/graphics.h"
#include "adreno/driver/shader_features.h"

namespace scoria::adreno {
namespace {

constexpr uint32_t kUniformBufferAlignment = kDescriptorSizes.buffer_alignment;
constexpr float kClockHertz = 19.2e6;

// The GPU shares the host's memory, of which the heap leaves the host half.
VkPhysicalDeviceMemoryProperties describe_memory(const DeviceInfo& info) {
  constexpr VkMemoryPropertyFlags kMapped = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT |
                                            VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                            VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const uint64_t host_bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize();
  return {.memoryTypeCount = info.has_cached_memory ? 2U : 1U,
          .memoryTypes = {{kMapped, 0}, {kMapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 0}},
          .memoryHeapCount = 1,
          .memoryHeaps = {
              {std::min(host_bytes, info.address_bytes) / 2, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};
}

void describe_properties(const DeviceInfo& info, vk::Properties& properties) {
  properties.vendorID = kVendorId;
  properties.deviceID = low_word(info.chip_id);
  properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
  properties.maxBoundDescriptorSets = kMaxBoundSets;
  properties.maxUniformBufferRange = kMaxUniformBufferBytes;
  properties.maxStorageBufferRange = kMaxStorageBufferBytes;
  properties.minUniformBufferOffsetAlignment = kUniformBufferAlignment;
  properties.minStorageBufferOffsetAlignment = sizeof(uint32_t);
  properties.maxComputeSharedMemorySize = info.gpu->local_memory_bytes;
  properties.maxComputeWorkGroupInvocations = kMaxWorkgroupInvocations;
  properties.maxComputeWorkGroupSize.fill(kMaxWorkgroupInvocations);
  properties.timestampPeriod = 1e9F / kClockHertz;
  properties.subgroupSize = kSubgroupSize;
  properties.minSubgroupSize = kSubgroupSize;
  properties.maxSubgroupSize = 2 * kSubgroupSize;
  properties.maxComputeWorkgroupSubgroups =
      properties.maxComputeWorkGroupInvocations / kSubgroupSize;
}

void describe_images(vk::Description& description) {
  constexpr VkSampleCountFlags kSampleCounts =
      VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_2_BIT | VK_SAMPLE_COUNT_4_BIT;
  description.extensions.add({vk::Extension::ext_4444_formats,
                              vk::Extension::ext_image_2d_view_of_3d,
                              vk::Extension::ext_sampler_filter_minmax});
  description.has_any_linear_shape = true;
  vk::Features& features = description.features;
  for (VkBool32* feature :
       {&features.samplerAnisotropy, &features.textureCompressionETC2,
        &features.textureCompressionBC, &features.formatA4R4G4B4, &features.formatA4B4G4R4,
        &features.image2DViewOf3D, &features.sampler2DViewOf3D, &features.samplerFilterMinmax}) {
    *feature = VK_TRUE;
  }
  vk::Properties& properties = description.properties;
  properties.filterMinmaxSingleComponentFormats = VK_TRUE;
  properties.filterMinmaxImageComponentMapping = VK_TRUE;
  properties.minTexelBufferOffsetAlignment = pm4::kSurfaceAlignment;
  properties.maxSamplerAnisotropy = 16;
  properties.minTexelOffset = -16;
  properties.maxTexelOffset = 15;
  properties.minTexelGatherOffset = -32;
  properties.maxTexelGatherOffset = 31;
  for (VkSampleCountFlags* counts :
       {&properties.sampledImageColorSampleCounts, &properties.sampledImageIntegerSampleCounts,
        &properties.sampledImageDepthSampleCounts, &properties.sampledImageStencilSampleCounts,
        &properties.framebufferColorSampleCounts, &properties.framebufferIntegerColorSampleCounts,
        &properties.framebufferDepthSampleCounts, &properties.framebufferStencilSampleCounts,
        &properties.framebufferNoAttachmentsSampleCounts}) {
    *counts = kSampleCounts;
  }
}

void describe_graphics(vk::Description& description) {
  using enum vk::Extension;
  description.extensions.add({ext_depth_clip_control, ext_depth_clip_enable, ext_index_type_uint8,
                              ext_primitive_topology_list_restart, ext_provoking_vertex,
                              ext_vertex_attribute_divisor, khr_draw_indirect_count});
  vk::Features& features = description.features;
  for (VkBool32* feature :
       {&features.fillModeNonSolid, &features.depthBounds, &features.alphaToOne,
        &features.multiViewport, &features.drawIndirectCount, &features.depthClipControl,
        &features.depthClipEnable, &features.indexTypeUint8, &features.primitiveTopologyListRestart,
        &features.provokingVertexLast, &features.vertexAttributeInstanceRateDivisor,
        &features.vertexAttributeInstanceRateZeroDivisor}) {
    *feature = VK_TRUE;
  }
  vk::Properties& properties = description.properties;
  properties.maxViewports = vk::kMaxViewports;
  properties.maxVertexAttribDivisor = UINT32_MAX;
  properties.provokingVertexModePerPipeline = VK_TRUE;
  properties.strictLines = VK_TRUE;
}

}  // namespace

void describe_device(const DeviceInfo& info, vk::Description& description) {
  description.gpu_name = info.gpu->name;
  description.chip = info.gpu->chip;
  describe_properties(info, description.properties);
  describe_images(description);
  describe_shader_features(*info.gpu, description);
  description.memory = describe_memory(info);
  description.buffer_alignment = kUniformBufferAlignment;
  description.timestamp_bits = 48;
  description.code_alignment = pm4::kInstructionLineBytes;
  describe_graphics(description);
}

}  // namespace scoria::adreno
