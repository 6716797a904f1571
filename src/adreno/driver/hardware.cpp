#include <algorithm>
#include <cstring>

#include "adreno/driver/description.h"
#include "adreno/driver/descriptor_sizes.h"
#include "adreno/driver/encoder.h"
#include "adreno/driver/formats.h"
#include "adreno/driver/images.h"
#include "adreno/driver/vendor.h"
#include "adreno/hw/pm4/decode.h"
#include "adreno/winsys/msm_winsys.h"
#include "util/text.h"
#include "vulkan/device.h"

namespace scoria::adreno {
namespace {

static_assert(kDynamicBufferBase < pm4::kBindlessBaseCount);
static_assert(kDescriptorBytes == pm4::kBindlessDescriptorBytes);

// What the descriptor leaves of its slot is zero.
template <typename Descriptor>
void write_slot(const Descriptor& descriptor, std::byte* out) {
  const auto words = descriptor.pack();
  DescriptorWords slot = {};
  std::copy(words.begin(), words.end(), slot.begin());
  std::memcpy(out, slot.data(), kDescriptorBytes);
}

std::optional<CompileFailure> check_private_memory(const ShaderConfig& config) {
  if (config.private_bytes_per_fiber <= kMaxPrivateBytesPerFiber) return std::nullopt;
  return vk::too_much_private_memory(config.private_bytes_per_fiber, kMaxPrivateBytesPerFiber);
}

class Hardware final : public vk::Hardware {
 public:
  explicit Hardware(const DeviceInfo& info) : info_(info) {}

  void describe(vk::Description& description) const override {
    describe_device(info_, description);
  }

  uint32_t descriptor_size(VkDescriptorType type) const override {
    return kDescriptorSizes.of(vk::descriptor_kind(type));
  }

  void write_buffer_descriptor(VkDescriptorType type, vk::BufferRange range,
                               std::byte* out) const override {
    std::memcpy(out, packets::buffer_descriptor(*info_.gpu, type, range).data(),
                descriptor_size(type));
  }

  void write_image_descriptor(const vk::ImageViewDescription& view, vk::ImageAccess access,
                              std::byte* out) const override {
    write_slot(image_descriptor(view, access), out);
  }

  void write_texel_buffer_descriptor(const vk::TexelBufferDescription& view,
                                     vk::ImageAccess /*access*/, std::byte* out) const override {
    write_slot(texel_buffer_descriptor(view), out);
  }

  void write_sampler_descriptor(const vk::SamplerDescription& sampler,
                                std::byte* out) const override {
    write_slot(sampler_descriptor(sampler), out);
  }

  vk::FormatFeatures format_features(const vk::FormatInfo& format) const override {
    return features_of(format);
  }

  void lay_out_image(vk::ImageLayout& layout) const override { lay_out_planes(layout); }

  std::optional<CompileFailure> compile(const CompileRequest& request, Arena& arena,
                                        vk::ShaderBinary& binary) const override {
    CompiledShader shader;
    if (auto failure = adreno::compile(*info_.gpu, request, arena, shader)) return failure;
    if (auto failure = check_private_memory(shader.config)) return failure;
    binary.code = shader.code;
    binary.statistics = shader.statistics;
    binary.set_config(shader.config);
    return std::nullopt;
  }

  std::optional<CompileFailure> compile_graphics(const CompileRequest& request, Arena& arena,
                                                 vk::ShaderBinary& binary) const override {
    CompiledGraphics stages;
    if (auto failure = adreno::compile_graphics(*info_.gpu, request, arena, stages)) return failure;
    for (const StageConfig* stage : {&stages.config.vertex.stage, &stages.config.fragment.stage}) {
      if (auto failure = check_private_memory(stage->shader)) return failure;
    }
    binary.code = stages.code;
    binary.statistics = stages.statistics;
    const StageConfig& fragment = stages.config.fragment.stage;
    binary.graphics_stages = {
        {{stages.config.vertex.stage.shader.wave_size, stages.vertex_statistics},
         {fragment.shader.wave_size, low_word(stages.statistics.size()) - stages.vertex_statistics,
          fragment.code_offset}}};
    binary.set_config(stages.config);
    return std::nullopt;
  }

  uint32_t wave_size(const void* config) const override {
    return static_cast<const ShaderConfig*>(config)->wave_size;
  }

  VkResult create_winsys(drm::Kernel& kernel, const vk::Allocator& allocator,
                         vk::Owned<vk::Winsys>& winsys) const override {
    return adreno::create_winsys(kernel, info_, allocator, winsys);
  }

  vk::Owned<vk::Encoder> create_encoder(vk::Device& device, vk::CommandStream& stream,
                                        const vk::Allocator& allocator) const override {
    return allocator.make<Encoder>(*info_.gpu, stream, device.scratch(stream.queue()),
                                   device.event_memory());
  }

  void write_preamble(vk::CommandStream& stream) const override {
    const BorderColorTable colors = border_color_table();
    const uint64_t address = stream.upload(std::as_bytes(std::span(colors)), sizeof(colors[0]));
    for (const Packets& part : packets::preamble(*info_.gpu, address)) stream.emit(part.words());
    if (stream.queue() != vk::QueueKind::graphics) return;
    for (const Packets& part : packets::graphics_preamble(*info_.gpu)) stream.emit(part.words());
  }

  void print_commands(std::span<const uint32_t> words, std::string& text) const override {
    while (!words.empty()) {
      const auto packet = words.first(1 + pm4::body_dwords(words.front()));
      append(text, "{}\n", pm4::describe_packet(info_.gpu->generation, packet));
      words = words.subspan(packet.size());
    }
  }

 private:
  DeviceInfo info_;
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
    .kernel_driver = "msm", .default_gpu = "a660", .gpu_name = gpu_name, .probe = probe};

}  // namespace scoria::adreno
