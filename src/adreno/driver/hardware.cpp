#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "adreno/driver/encoder.h"
#include "adreno/driver/vendor.h"
#include "adreno/hw/pm4/decode.h"
#include "adreno/winsys/msm_winsys.h"
#include "util/text.h"
#include "vulkan/device.h"

namespace scoria::adreno {
namespace {

constexpr uint32_t kUniformBufferAlignment = 64;

static_assert(kDynamicBufferBase < pm4::kBindlessBaseCount);
static_assert(kDescriptorBytes == pm4::kBindlessDescriptorBytes);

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
  properties.subgroupSize = kSubgroupSize;
  properties.minSubgroupSize = kSubgroupSize;
  properties.maxSubgroupSize = 2 * kSubgroupSize;
  properties.maxComputeWorkgroupSubgroups =
      properties.maxComputeWorkGroupInvocations / kSubgroupSize;
}

class Hardware final : public vk::Hardware {
 public:
  explicit Hardware(const DeviceInfo& info) : info_(info), ops_(ops_for(*info.gpu)) {}

  void describe(vk::Description& description) const override {
    description.gpu_name = info_.gpu->name;
    description.chip = info_.gpu->chip;
    describe_properties(info_, description.properties);
    description.memory = describe_memory(info_);
    description.buffer_alignment = kUniformBufferAlignment;
    description.code_alignment = pm4::kInstructionLineBytes;
  }

  uint32_t descriptor_size(VkDescriptorType /*type*/) const override { return kDescriptorBytes; }

  void write_buffer_descriptor(VkDescriptorType type, vk::BufferRange range,
                               std::byte* out) const override {
    std::memcpy(out, ops_.buffer_descriptor(type, range).data(), kDescriptorBytes);
  }

  std::optional<CompileFailure> compile(const CompileRequest& request, Arena& arena,
                                        vk::ShaderBinary& binary) const override {
    CompiledShader shader;
    if (auto failure = adreno::compile(*info_.gpu, request, arena, shader)) return failure;
    if (shader.config.private_bytes_per_fiber > kMaxPrivateBytesPerFiber) {
      return vk::too_much_private_memory(shader.config.private_bytes_per_fiber,
                                         kMaxPrivateBytesPerFiber);
    }
    binary.code = shader.code;
    binary.statistics = shader.statistics;
    binary.set_config(shader.config);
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
    return allocator.make<Encoder>(*info_.gpu, stream, device.scratch(), device.event_memory());
  }

  void write_preamble(vk::CommandStream& stream) const override {
    stream.emit(ops_.preamble(*info_.gpu).words());
  }

  void print_commands(std::span<const uint32_t> words, std::string& text) const override {
    while (!words.empty()) {
      const auto packet = words.first(1 + pm4::body_dwords(words.front()));
      append(text, "{}\n", pm4::describe_packet(packet));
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
    .kernel_driver = "msm", .default_gpu = "a660", .gpu_name = gpu_name, .probe = probe};

}  // namespace scoria::adreno
