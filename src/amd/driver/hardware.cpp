#include <cstring>

#include "amd/driver/description.h"
#include "amd/driver/descriptor_sizes.h"
#include "amd/driver/descriptors.h"
#include "amd/driver/encoder.h"
#include "amd/driver/formats.h"
#include "amd/driver/images.h"
#include "amd/driver/initial_state.h"
#include "amd/driver/scratch.h"
#include "amd/driver/vendor.h"
#include "amd/hw/pm4/decode.h"
#include "amd/winsys/amdgpu_winsys.h"
#include "compiler/compile.h"
#include "util/text.h"
#include "vulkan/device.h"

namespace scoria::amd {
namespace {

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
  binary.graphics_stages = {
      {{vertex.config.wave_size, low_word(vertex.statistics.size())},
       {fragment.config.wave_size, low_word(fragment.statistics.size()), fragment_offset}}};
  binary.set_config(GraphicsConfig{vertex.config, fragment.config, fragment_offset});
}

class Hardware final : public vk::Hardware {
 public:
  explicit Hardware(const DeviceInfo& info) : info_(info), ops_(ops_for(*info.gpu)) {}

  void describe(vk::Description& description) const override { amd::describe(info_, description); }

  uint32_t descriptor_size(VkDescriptorType type) const override {
    return kDescriptorSizes.of(vk::descriptor_kind(type));
  }

  void write_buffer_descriptor(VkDescriptorType /*type*/, vk::BufferRange range,
                               std::byte* out) const override {
    std::memcpy(out, buffer_descriptor(ops_, range).data(), kBufferDescriptorBytes);
  }

  void write_image_descriptor(const vk::ImageViewDescription& view, vk::ImageAccess access,
                              std::byte* out) const override {
    std::memcpy(out, image_descriptor(ops_, view, access).data(), kImageDescriptorBytes);
  }

  void write_texel_buffer_descriptor(const vk::TexelBufferDescription& view,
                                     vk::ImageAccess /*access*/, std::byte* out) const override {
    std::memcpy(out, texel_buffer_descriptor(ops_, view).data(), kBufferDescriptorBytes);
  }

  void write_sampler_descriptor(const vk::SamplerDescription& sampler,
                                std::byte* out) const override {
    std::memcpy(out, sampler_descriptor(ops_, sampler).data(), kSamplerDescriptorBytes);
  }

  vk::FormatFeatures format_features(const vk::FormatInfo& format) const override {
    return amd::format_features(format);
  }

  void lay_out_image(vk::ImageLayout& layout) const override {
    amd::lay_out_image(surface_rules(info_.gpu->generation), layout);
  }

  bool resolves_by_blending(const vk::ImageViewDescription& source,
                            const vk::ImageViewDescription& destination) const override {
    return ops_.color_block_resolves && color_block_resolves(source, destination);
  }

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
    if (draws) {
      QueueScratch scratch(info_, stream.device().scratch(stream.queue()), stream);
      stream.emit(common_graphics_state().words());
      stream.emit(ops_.initial_graphics_state(info_, scratch.attribute_ring()).words());
    }
    stream.emit(common_compute_state(info_).words());
    stream.emit(ops_.initial_compute_state(info_).words());
    stream.emit(ops_.flush(actions, {.queue = stream.queue()}).words());
  }

  void print_commands(std::span<const uint32_t> words, std::string& text) const override {
    while (!words.empty()) {
      const auto packet = words.first(1 + pm4::body_dwords(words.front()));
      if (packet.front() != pm4::kPadding)
        append(text, "{}\n", pm4::describe_packet(info_.gpu->generation, packet));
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
