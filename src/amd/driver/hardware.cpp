#include <cstring>

#include "amd/driver/encoder.h"
#include "amd/driver/formats.h"
#include "amd/driver/images.h"
#include "amd/driver/scratch.h"
#include "amd/driver/shader_features.h"
#include "amd/driver/vendor.h"
#include "amd/hw/pm4/decode.h"
#include "amd/winsys/amdgpu_winsys.h"
#include "compiler/compile.h"
#include "util/text.h"
#include "vulkan/device.h"

namespace scoria::amd {
namespace {

constexpr uint32_t kMaxWorkgroupInvocations = 1024;
constexpr uint32_t kBufferAlignment = 16;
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
  properties.subgroupSize = debug_options().flags.has(DebugFlag::wave32) ? 32 : 64;
  properties.minSubgroupSize = 32;
  properties.maxSubgroupSize = 64;
  properties.maxComputeWorkgroupSubgroups = properties.maxComputeWorkGroupInvocations / 32;
  properties.timestampPeriod = kNanosecondsPerMillisecond / static_cast<float>(info.clock_khz);
}

void describe_images(vk::Description& description) {
  constexpr uint32_t kLargestExtent = 16384;
  constexpr uint32_t kMostSlices = 2048;
  description.has_any_linear_shape = true;
  description.extensions.add({vk::Extension::ext_sampler_filter_minmax,
                              vk::Extension::ext_4444_formats,
                              vk::Extension::ext_image_2d_view_of_3d});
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
  using enum vk::Extension;
  // Each render back end has a pair of counters, for the beginning and the end of a query.
  description.sample_counters = {.count = info.render_backends,
                                 .stride = 2 * sizeof(uint64_t),
                                 .end_offset = sizeof(uint64_t)};
  description.keeps_compute_queue = true;
  if (!description.has_graphics_queue) return;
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

std::optional<CompileFailure> check_scratch(const ShaderConfig& config) {
  const uint32_t limit = kMaxScratchBytesPerWave / config.wave_size;
  if (config.scratch_bytes_per_lane <= limit) return std::nullopt;
  return vk::too_much_private_memory(config.scratch_bytes_per_lane, limit);
}

void join_stages(const CompiledShader& vertex, const CompiledShader& fragment, Arena& arena,
                 vk::ShaderBinary& binary) {
  const uint32_t fragment_offset = align_up(vertex.code.size_bytes(), pm4::kProgramAlignment);
  Vec<uint32_t> code(arena);
  code.append(vertex.code);
  code.resize(fragment_offset / sizeof(uint32_t));
  code.append(fragment.code);
  Vec<Statistic> statistics(arena);
  statistics.append(vertex.statistics);
  statistics.append(fragment.statistics);
  binary.code = code;
  binary.statistics = statistics;
  binary.graphics_stages = {{{vertex.config.wave_size, low_word(vertex.statistics.size())},
                             {fragment.config.wave_size, low_word(fragment.statistics.size())}}};
  binary.set_config(GraphicsConfig{vertex.config, fragment.config, fragment_offset});
}

class Hardware final : public vk::Hardware {
 public:
  explicit Hardware(const DeviceInfo& info) : info_(info), ops_(ops_for(*info.gpu)) {}

  void describe(vk::Description& description) const override {
    description.gpu_name = info_.gpu->name;
    description.chip = info_.gpu->chip;
    describe_properties(info_, description.properties);
    describe_shader_features(description);
    describe_images(description);
    describe_graphics(info_, description);
    description.memory = describe_memory(info_);
    description.buffer_alignment = kBufferAlignment;
    description.code_alignment = pm4::kProgramAlignment;
    description.stream_format = {pm4::kIndirectBufferAlignmentDwords, pm4::kPadding};
  }

  uint32_t descriptor_size(VkDescriptorType type) const override {
    if (type == VK_DESCRIPTOR_TYPE_SAMPLER) return kSamplerDescriptorBytes;
    const bool is_image =
        type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE || type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    return is_image ? kImageDescriptorBytes : kBufferDescriptorBytes;
  }

  void write_buffer_descriptor(VkDescriptorType /*type*/, vk::BufferRange range,
                               std::byte* out) const override {
    std::memcpy(out, ops_.buffer_descriptor(range).data(), kBufferDescriptorBytes);
  }

  void write_image_descriptor(const vk::ImageViewDescription& view, vk::ImageAccess access,
                              std::byte* out) const override {
    std::memcpy(out, ops_.image_descriptor(view, access).data(), kImageDescriptorBytes);
  }

  void write_texel_buffer_descriptor(const vk::TexelBufferDescription& view,
                                     vk::ImageAccess /*access*/, std::byte* out) const override {
    std::memcpy(out, ops_.texel_buffer_descriptor(view).data(), kBufferDescriptorBytes);
  }

  void write_sampler_descriptor(const vk::SamplerDescription& sampler,
                                std::byte* out) const override {
    std::memcpy(out, ops_.sampler_descriptor(sampler).data(), kSamplerDescriptorBytes);
  }

  vk::FormatFeatures format_features(const vk::FormatInfo& format) const override {
    return amd::format_features(format);
  }

  void lay_out_image(vk::ImageLayout& layout) const override { amd::lay_out_image(layout); }

  std::optional<CompileFailure> compile(const CompileRequest& request, Arena& arena,
                                        vk::ShaderBinary& binary) const override {
    CompiledShader shader;
    if (auto failure = amd::compile(*info_.gpu, request, arena, shader)) return failure;
    if (auto failure = check_scratch(shader.config)) return failure;
    binary.code = shader.code;
    binary.statistics = shader.statistics;
    binary.set_config(shader.config);
    return std::nullopt;
  }

  std::optional<CompileFailure> compile_graphics(const CompileRequest& request, Arena& arena,
                                                 vk::ShaderBinary& binary) const override {
    CompiledShader vertex;
    CompiledShader fragment;
    if (auto failure = amd::compile(*info_.gpu, request, arena, vertex, fragment)) return failure;
    if (auto failure = check_scratch(vertex.config)) return failure;
    if (auto failure = check_scratch(fragment.config)) return failure;
    if (request.stages.size() == 1) fragment.statistics = {};
    return run_compile([&] { join_stages(vertex, fragment, arena, binary); });
  }

  uint32_t wave_size(const void* config) const override {
    return static_cast<const ShaderConfig*>(config)->wave_size;
  }

  VkResult create_winsys(drm::Kernel& kernel, const vk::Allocator& allocator,
                         vk::Owned<vk::Winsys>& winsys) const override {
    return amd::create_winsys(kernel, info_, allocator, winsys);
  }

  vk::Owned<vk::Encoder> create_encoder(vk::Device& device, vk::CommandStream& stream,
                                        const vk::Allocator& allocator) const override {
    return allocator.make<Encoder>(info_, stream, device.scratch(stream.queue()));
  }

  void write_preamble(vk::CommandStream& stream) const override {
    const bool draws = stream.queue() == vk::QueueKind::graphics;
    // The kernel starts a job while the shaders of the one before are still running.
    const CacheActions actions = {.wait_for_compute = true,
                                  .invalidate_instructions = true,
                                  .invalidate_shader_data = true,
                                  .invalidate_l2 = true,
                                  .wait_for_draws = draws};
    if (draws) stream.emit(ops_.initial_graphics_state().words());
    stream.emit(ops_.initial_state(info_).words());
    stream.emit(ops_.flush(actions, 0).words());
  }

  void print_commands(std::span<const uint32_t> words, std::string& text) const override {
    while (!words.empty()) {
      const auto packet = words.first(1 + pm4::body_dwords(words.front()));
      if (packet.front() != pm4::kPadding) append(text, "{}\n", pm4::describe_packet(packet));
      words = words.subspan(packet.size());
    }
  }

 private:
  DeviceInfo info_;
  const GenerationOps& ops_;
};

std::string_view gpu_name(size_t index) { return index < gpus().size() ? gpus()[index].name : ""; }

VkResult probe(drm::Kernel& kernel, const vk::Allocator& allocator,
               vk::Owned<vk::Hardware>& hardware, std::string& refusal) {
  const std::optional<DeviceInfo> info = query_device(kernel, refusal);
  if (!info) return VK_ERROR_INCOMPATIBLE_DRIVER;
  hardware = allocator.make<Hardware>(*info);
  return hardware ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

}  // namespace

const vk::Vendor kVendor = {
    .kernel_driver = "amdgpu", .default_gpu = "gfx1030", .gpu_name = gpu_name, .probe = probe};

}  // namespace scoria::amd
