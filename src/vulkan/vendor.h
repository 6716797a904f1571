// What a vendor implements: this file, winsys.h and encoder.h.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "compiler/request.h"
#include "drm/kernel.h"
#include "vulkan/description.h"
#include "vulkan/host_memory.h"
#include "vulkan/image_layout.h"

namespace scoria {
class Arena;
}

namespace scoria::vk {

class CommandStream;
class Device;
class Encoder;
class Winsys;

constexpr uint32_t kMaxDescriptorBytes = 64;

// What a buffer descriptor points at. All zero for one that was never written.
struct BufferRange {
  uint64_t address = 0;
  uint64_t size = 0;
};

struct GraphicsStageBinary {
  uint32_t wave_size = 0;
  uint32_t statistic_count = 0;  // Its share of ShaderBinary::statistics.
  uint32_t code_offset = 0;      // In bytes.
};

// The result of a compile. The spans point into its arena. A graphics pipeline is one binary, whose
// config says where each stage's code lies.
struct ShaderBinary {
  std::span<const uint32_t> code;
  std::span<const Statistic> statistics;                    // With static names and descriptions.
  std::array<GraphicsStageBinary, 2> graphics_stages = {};  // As the request lists them.
  // What the vendor's encoder needs to run the code: plain data without pointers.
  std::array<std::byte, 1024> config = {};
  size_t config_size = 0;

  template <typename Config>
  void set_config(const Config& value) {
    static_assert(std::is_trivially_copyable_v<Config> && sizeof(Config) <= sizeof(config));
    config_size = sizeof(Config);
    std::memcpy(config.data(), &value, config_size);
  }
};

// One GPU as a physical device sees it. It never changes, so any thread may call it.
class Hardware {
 public:
  virtual ~Hardware() = default;

  // Completes common_description(): ids, memory, alignments, the subgroup size and compute limits.
  virtual void describe(Description& description) const = 0;

  // The bytes that one descriptor takes in a set: a multiple of Description::buffer_alignment, and
  // at most kMaxDescriptorBytes, or twice that for a buffer. Shared code derives these:
  // - a dynamic buffer is not in the set;
  // - a combined image sampler is a sampled image and then a sampler;
  // - an input attachment is a sampled image;
  // - an inline uniform block is a uniform buffer descriptor of its bytes, and then those. Its
  //   BindingLayout has the bytes at `offset`, and the descriptor at `offset - stride`.
  // A descriptor that was never written is all zeros.
  virtual uint32_t descriptor_size(VkDescriptorType type) const = 0;
  virtual void write_buffer_descriptor(VkDescriptorType type, BufferRange range,
                                       std::byte* out) const = 0;
  virtual void write_image_descriptor(const ImageViewDescription& view, ImageAccess access,
                                      std::byte* out) const = 0;
  virtual void write_texel_buffer_descriptor(const TexelBufferDescription& view, ImageAccess access,
                                             std::byte* out) const = 0;
  virtual void write_sampler_descriptor(const SamplerDescription& sampler,
                                        std::byte* out) const = 0;

  virtual FormatFeatures format_features(const FormatInfo& format) const = 0;
  // Completes a layout whose `image` is set, and within the device's limits.
  virtual void lay_out_image(ImageLayout& layout) const = 0;

  // Whether a draw with both as colour targets can average the one's samples into the other.
  virtual bool resolves_by_blending(const ImageViewDescription& /*source*/,
                                    const ImageViewDescription& /*destination*/) const {
    return false;
  }

  virtual std::optional<CompileFailure> compile(const CompileRequest& request, Arena& arena,
                                                ShaderBinary& binary) const = 0;
  virtual std::optional<CompileFailure> compile_graphics(const CompileRequest& request,
                                                         Arena& arena,
                                                         ShaderBinary& binary) const = 0;
  // The one of these two that suits the request.
  std::optional<CompileFailure> compile_pipeline(const CompileRequest& request, Arena& arena,
                                                 ShaderBinary& binary) const {
    return request.stages[0].stage == Stage::compute ? compile(request, arena, binary)
                                                     : compile_graphics(request, arena, binary);
  }
  // The lanes of a wave of the compute shader with this config. Where the shader cannot observe
  // its subgroup size, the two may differ.
  virtual uint32_t wave_size(const void* config) const = 0;

  // `kernel` is a newly opened file that outlives the winsys.
  virtual VkResult create_winsys(drm::Kernel& kernel, const Allocator& allocator,
                                 Owned<Winsys>& winsys) const = 0;
  // Empty if there is no memory. This and the preamble are for the queue of `stream.queue()`.
  virtual Owned<Encoder> create_encoder(Device& device, CommandStream& stream,
                                        const Allocator& allocator) const = 0;

  // What runs first in every submission. It sets the state that command buffers take for granted,
  // and makes what the host and earlier submissions wrote visible, shader code included.
  virtual void write_preamble(CommandStream& stream) const = 0;
  // Appends whole packets as text, for SCORIA_DEBUG=cmds.
  virtual void print_commands(std::span<const uint32_t> words, std::string& text) const = 0;
};

struct Vendor {
  std::string_view kernel_driver;  // As DRM_IOCTL_VERSION names it.
  std::string_view default_gpu;    // Simulated when SCORIA_GPU is not set.
  // The names that SCORIA_GPU takes. Empty past the last.
  std::string_view (*gpu_name)(size_t index);
  // Asks the kernel which GPU it drives. If that is none that the vendor can use, returns
  // VK_ERROR_INCOMPATIBLE_DRIVER with the cause in `refusal`.
  VkResult (*probe)(drm::Kernel& kernel, const Allocator& allocator, Owned<Hardware>& hardware,
                    std::string& refusal);
};

// These two are defined in src/icd, which alone knows what a build contains.
std::span<const Vendor* const> vendors();
std::unique_ptr<drm::Kernel> open_simulated_gpu(std::string_view name);

}  // namespace scoria::vk
