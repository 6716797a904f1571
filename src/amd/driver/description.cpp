#include "amd/driver/description.h"

#include "amd/driver/descriptor_sizes.h"
#include "amd/hw/isa/opcode.h"
#include "amd/hw/pm4/pm4.h"
#include "amd/hw/surface.h"
#include "util/debug_options.h"

namespace scoria::amd {
namespace {

using enum vk::Extension;

constexpr uint32_t kMaxWorkgroupInvocations = 1024;
constexpr uint32_t kBufferAlignment = kDescriptorSizes.buffer_alignment;
constexpr float kNanosecondsPerMillisecond = 1e6;

VkPhysicalDeviceMemoryProperties describe_memory(const DeviceInfo& info) {
  constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  constexpr VkMemoryPropertyFlags kMapped =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  constexpr uint32_t kVramHeap = 0;
  constexpr uint32_t kGttHeap = 1;
  constexpr uint32_t kVisibleVramHeap = 2;

  // Without a resizable BAR the host sees only a window of VRAM, which is a heap of its own.
  const uint64_t window = info.visible_vram_bytes < info.vram_bytes ? info.visible_vram_bytes : 0;
  return {.memoryTypeCount = 4,
          .memoryTypes = {{kLocal, kVramHeap},
                          {kMapped, kGttHeap},
                          {kMapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, kGttHeap},
                          {kLocal | kMapped, window ? kVisibleVramHeap : kVramHeap}},
          .memoryHeapCount = window ? 3U : 2U,
          .memoryHeaps = {{info.vram_bytes - window, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT},
                          {info.gtt_bytes, 0},
                          {window, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};
}

void describe_properties(const DeviceInfo& info, vk::Properties& properties) {
  properties.vendorID = kVendorId;
  properties.deviceID = info.device_id;
  properties.deviceType = info.integrated ? VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU
                                          : VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  properties.maxUniformBufferRange = UINT32_MAX;
  properties.maxStorageBufferRange = UINT32_MAX;
  properties.minUniformBufferOffsetAlignment = kBufferAlignment;
  properties.minStorageBufferOffsetAlignment = kBufferAlignment;
  properties.maxComputeSharedMemorySize = info.gpu->lds_bytes_per_workgroup;
  properties.maxComputeWorkGroupInvocations = kMaxWorkgroupInvocations;
  properties.maxComputeWorkGroupSize.fill(kMaxWorkgroupInvocations);
  properties.maxComputeWorkGroupCount[0] = INT32_MAX;
  properties.minSubgroupSize = info.gpu->can.has_wave32 ? 32 : 64;
  properties.maxSubgroupSize = 64;
  properties.subgroupSize = debug_options().flags.has(DebugFlag::wave32)
                                ? properties.minSubgroupSize
                                : properties.maxSubgroupSize;
  properties.maxComputeWorkgroupSubgroups = kMaxWorkgroupInvocations / properties.minSubgroupSize;
  properties.timestampPeriod = kNanosecondsPerMillisecond / static_cast<float>(info.clock_khz);
}

void describe_images(const Gpu& gpu, vk::Description& description) {
  constexpr uint32_t kLargestExtent = 16384;
  constexpr uint32_t kMostSlices = 2048;
  description.has_any_linear_shape = true;
  description.slices_compressed_volumes = surface_rules(gpu.generation).has_flat_volumes;
  description.extensions.add(
      {ext_sampler_filter_minmax, ext_4444_formats, ext_image_2d_view_of_3d});
  vk::Features& features = description.features;
  features.image2DViewOf3D = VK_TRUE;
  features.sampler2DViewOf3D = VK_TRUE;
  features.samplerAnisotropy = VK_TRUE;
  features.samplerFilterMinmax = VK_TRUE;
  features.textureCompressionBC = VK_TRUE;
  features.formatA4R4G4B4 = VK_TRUE;
  features.formatA4B4G4R4 = VK_TRUE;
  features.shaderStorageImageMultisample = VK_TRUE;
  features.shaderResourceMinLod = VK_TRUE;

  vk::Properties& properties = description.properties;
  properties.maxImageDimension1D = kLargestExtent;
  properties.maxImageDimension2D = kLargestExtent;
  properties.maxImageDimensionCube = kLargestExtent;
  properties.maxImageDimension3D = kMostSlices;
  properties.maxImageArrayLayers = kMostSlices;
  properties.maxSamplerAnisotropy = 16;
  properties.minTexelGatherOffset = -32;
  properties.maxTexelGatherOffset = 31;
  properties.minTexelBufferOffsetAlignment = sizeof(uint32_t);
  properties.filterMinmaxSingleComponentFormats = VK_TRUE;
  properties.filterMinmaxImageComponentMapping = VK_TRUE;
  for (VkSampleCountFlags* counts :
       {&properties.sampledImageColorSampleCounts, &properties.sampledImageIntegerSampleCounts,
        &properties.sampledImageDepthSampleCounts, &properties.sampledImageStencilSampleCounts,
        &properties.storageImageSampleCounts, &properties.framebufferColorSampleCounts,
        &properties.framebufferIntegerColorSampleCounts, &properties.framebufferDepthSampleCounts,
        &properties.framebufferStencilSampleCounts,
        &properties.framebufferNoAttachmentsSampleCounts}) {
    *counts = VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_2_BIT | VK_SAMPLE_COUNT_4_BIT |
              VK_SAMPLE_COUNT_8_BIT;
  }
}

void describe_graphics(const DeviceInfo& info, vk::Description& description) {
  // Each render back end has a pair of counters, for the beginning and the end of a query.
  description.sample_counters = {.count = info.render_backends,
                                 .stride = 2 * sizeof(uint64_t),
                                 .end_offset = sizeof(uint64_t)};
  description.has_compute_queue = true;
  description.extensions.add({ext_depth_clip_control, ext_depth_clip_enable, ext_index_type_uint8,
                              ext_primitive_topology_list_restart, khr_draw_indirect_count});
  vk::Features& features = description.features;
  features.depthBounds = VK_TRUE;
  features.depthClipControl = VK_TRUE;
  features.depthClipEnable = VK_TRUE;
  features.drawIndirectCount = VK_TRUE;
  features.fillModeNonSolid = VK_TRUE;
  features.indexTypeUint8 = VK_TRUE;
  features.primitiveTopologyListRestart = VK_TRUE;
  features.wideLines = VK_TRUE;
  description.properties.lineWidthRange = {0, 8};
  description.properties.lineWidthGranularity = 0.125F;
}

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

void describe_arithmetic(const Gpu& gpu, vk::Properties& properties) {
  const bool has_dot_products = isa::has_opcode(isa::Opcode::v_dot4_u32_u8, gpu.generation);
  properties.integerDotProduct4x8BitPackedUnsignedAccelerated = has_dot_products;
  properties.integerDotProduct4x8BitPackedSignedAccelerated = has_dot_products;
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

void describe_shader_features(const Gpu& gpu, vk::Description& description) {
  describe_types(description.features);
  describe_atomics(description);
  description.extensions.add({khr_shader_subgroup_uniform_control_flow});
  description.features.shaderSubgroupUniformControlFlow = VK_TRUE;
  describe_arithmetic(gpu, description.properties);
}

}  // namespace

void describe(const DeviceInfo& info, vk::Description& description) {
  description.gpu_name = info.gpu->name;
  description.chip = info.gpu->chip;
  describe_properties(info, description.properties);
  describe_shader_features(*info.gpu, description);
  describe_images(*info.gpu, description);
  describe_graphics(info, description);
  description.memory = describe_memory(info);
  description.buffer_alignment = kBufferAlignment;
  description.code_alignment = pm4::kProgramAlignment;
  description.stream_format = {pm4::kIndirectBufferAlignmentDwords, pm4::kPadding};
}

}  // namespace scoria::amd
