// What the AMD driver writes and asks, without a GPU.
#include <amdgpu_drm.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <vector>

#include "amd/driver/descriptors.h"
#include "amd/driver/fixed_function.h"
#include "amd/driver/shaders.h"
#include "support/catch.h"

namespace scoria::amd {
namespace {

using Words = std::vector<uint32_t>;
using test::contains;

DeviceInfo navi21() {
  return {.gpu = find_gpu("gfx1030"), .shader_engines = 4, .compute_units = 80};
}

Words words_of(const Packets& packets) { return {packets.words().begin(), packets.words().end()}; }

TEST_CASE("a buffer descriptor is raw, and counts bytes") {
  CHECK(buffer_descriptor(kGfx103Ops, {0xffff8001'00002010, 6}) ==
        BufferDescriptorWords{0x2010, 0x8001, 6, 0x31016fac});
  CHECK(buffer_descriptor(kGfx103Ops, {0x1000, UINT32_MAX})[2] == UINT32_MAX);
}

TEST_CASE("a barrier waits and flushes only as far as its masks ask") {
  constexpr auto kCompute = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
  constexpr auto kTransfer = VK_PIPELINE_STAGE_2_TRANSFER_BIT;
  constexpr auto kHost = VK_PIPELINE_STAGE_2_HOST_BIT;
  constexpr auto kShaderWrite = VK_ACCESS_2_SHADER_WRITE_BIT;

  CHECK(actions_for({kCompute, 0, kCompute, 0}) == CacheActions{.wait_for_compute = true});
  CHECK(actions_for({kCompute, kShaderWrite, kCompute, VK_ACCESS_2_SHADER_READ_BIT}) ==
        CacheActions{.wait_for_compute = true, .invalidate_shader_data = true});
  CHECK(actions_for(
            {kTransfer, VK_ACCESS_2_TRANSFER_WRITE_BIT, kCompute, VK_ACCESS_2_UNIFORM_READ_BIT}) ==
        CacheActions{.invalidate_shader_data = true});
  CHECK(actions_for({kCompute, kShaderWrite, kTransfer, VK_ACCESS_2_TRANSFER_READ_BIT}) ==
        CacheActions{.wait_for_compute = true});
  CHECK(actions_for({kCompute, kShaderWrite, kHost, VK_ACCESS_2_MEMORY_READ_BIT}) ==
        CacheActions{.wait_for_compute = true, .write_back_l2 = true});
  CHECK(actions_for({kHost, VK_ACCESS_2_HOST_WRITE_BIT, kCompute, VK_ACCESS_2_MEMORY_READ_BIT}) ==
        CacheActions{.invalidate_shader_data = true, .invalidate_l2 = true});
}

TEST_CASE("render targets are flushed where their caches hide a write or are stale") {
  const auto flushes = [](VkAccessFlags2 source, VkAccessFlags2 destination) {
    constexpr auto kAll = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    return actions_for({kAll, source, kAll, destination}, vk::QueueKind::graphics)
        .flush_render_targets;
  };
  CHECK(flushes(VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT, VK_ACCESS_2_SHADER_READ_BIT));
  CHECK(flushes(VK_ACCESS_2_SHADER_WRITE_BIT, VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT));
  CHECK(flushes(VK_ACCESS_2_MEMORY_WRITE_BIT, 0));
  CHECK(!flushes(VK_ACCESS_2_SHADER_WRITE_BIT, VK_ACCESS_2_SHADER_READ_BIT));
}

TEST_CASE("the scissor ends with the viewport, even a flipped one") {
  vk::GraphicsState state;
  state.viewports.viewports[0] = {.x = -8, .y = 30.5F, .width = 100, .height = -20};
  state.viewports.scissors[0] = {{4, 0}, {INT32_MAX - 4, 25}};
  const Words words = words_of(scissor_registers(state.viewports));
  const Words scissor = {pm4::PaScVportScissorTl{4, 10, true}.word(),
                         pm4::PaScVportScissorBr{92, 25}.word()};
  CHECK(std::search(words.begin(), words.end(), scissor.begin(), scissor.end()) != words.end());
}

TEST_CASE("a flush waits for shaders before it touches the caches") {
  CHECK(words_of(kGfx103Ops.flush({}, {})).empty());
  CHECK(words_of(kGfx103Ops.flush({.wait_for_compute = true,
                                   .invalidate_instructions = true,
                                   .invalidate_shader_data = true,
                                   .invalidate_l2 = true},
                                  {})) ==
        Words{0xc0004600, 0x407, 0xc0065800, 0, 0xffffffff, 0xffffff, 0, 0, 10, 0xc3b1});
}

TEST_CASE("a shader's registers count its resources in the hardware's granules") {
  const ShaderConfig config{.wave_size = 32,
                            .vgprs = 17,
                            .lds_bytes = 513,
                            .scratch_bytes_per_lane = 4,
                            .float_mode = 0xc0,
                            .workgroup_size = {16, 4, 2},
                            .needs_workgroup_id = {true, false, true},
                            .local_id_dimensions = 3,
                            .user_sgpr_count = 5};
  CHECK(words_of(bind_compute_shader(navi21(), 0xffff8000'02000100, config)) ==
        Words{0xc0017600, 0x20c, 0x20001,              // PGM_LO
              0xc0027600, 0x212, 0x602c0002, 0x1128b,  // RSRC1 and RSRC2
              0xc0017600, 0x228, 0,                    // RSRC3
              0xc0017600, 0x215, 1 << 22,              // RESOURCE_LIMITS
              0xc0037600, 0x207, 16, 4, 2});           // NUM_THREAD
}

TEST_CASE("large scratch slots are fewer, but a whole workgroup always fits") {
  const auto layout = [](uint32_t bytes_per_lane) {
    const ScratchSlots result = scratch_slots(navi21(), bytes_per_lane * 64);
    return Words{result.bytes_per_wave, result.waves};
  };
  CHECK(layout(4) == Words{1024, 2560});
  CHECK(layout(20) == Words{2048, 2560});
  CHECK(layout(4096) == Words{256 << 10, 1024});
  CHECK(layout(65536) == Words{kMaxScratchBytesPerWave, 128});
}

// Describes a device, and interrupts every other call.
struct DescribingKernel final : drm::Kernel {
  int ioctl(unsigned long request, void* argument) noexcept override {
    if (calls++ % 2 == 0) return calls % 4 == 1 ? -EINTR : -EAGAIN;
    if (request == DRM_IOCTL_VERSION) {
      *static_cast<drm_version*>(argument) = {.version_major = 3, .version_minor = minor};
      return 0;
    }
    const auto& info = *static_cast<drm_amdgpu_info*>(argument);
    auto* reply =
        reinterpret_cast<void*>(info.return_pointer);  // NOLINT(performance-no-int-to-ptr)
    if (info.query == AMDGPU_INFO_DEV_INFO) std::memcpy(reply, &device, sizeof(device));
    if (info.query == AMDGPU_INFO_MEMORY) std::memcpy(reply, &memory, sizeof(memory));
    if (info.query == AMDGPU_INFO_HW_IP_INFO) {
      const bool is_compute = info.query_hw_ip.type == AMDGPU_HW_IP_COMPUTE;
      std::memcpy(reply, is_compute ? &compute : &graphics, sizeof(compute));
    }
    return error;
  }
  void* mmap(uint64_t /*offset*/, size_t /*size*/) noexcept override { return nullptr; }

  int calls = 0;
  int error = 0;
  int minor = 49;
  drm_amdgpu_info_device device{.device_id = 0x73a5,
                                .external_rev = 0x29,
                                .family = 143,
                                .num_shader_engines = 4,
                                .gpu_counter_freq = 100'000,
                                .cu_active_number = 80,
                                .num_rb_pipes = 16,
                                .high_va_offset = 0xffff8000'00000000,
                                .high_va_max = 0xffffffff'ffe00000};
  drm_amdgpu_info_hw_ip compute{.available_rings = 0xf};
  drm_amdgpu_info_hw_ip graphics{.available_rings = 1};
  drm_amdgpu_memory_info memory{{1 << 30}, {1 << 28}, {1 << 30}};
};

TEST_CASE("a device is recognised by family and revision, or refused with the cause") {
  DescribingKernel kernel;
  const auto refusal = [&] {
    std::string text;
    CHECK_FALSE(query_device(kernel, text));
    return text;
  };
  std::string none;
  const DeviceInfo info = query_device(kernel, none).value_or(DeviceInfo{});
  CHECK(info.gpu == find_gpu("gfx1030"));
  CHECK(info.device_id == 0x73a5);
  CHECK_FALSE(info.has_uneven_l2);

  const drm_amdgpu_info_device navi21 = kernel.device;
  kernel.device.external_rev = 0x01;
  kernel.device.family = 141;
  CHECK(query_device(kernel, none).value_or(DeviceInfo{}).gpu == find_gpu("gfx900"));
  kernel.device.family = 145;
  kernel.device.enabled_rb_pipes_mask = 0xffffff;
  kernel.device.num_tcc_blocks = 20;
  const DeviceInfo harvested = query_device(kernel, none).value_or(DeviceInfo{});
  CHECK(harvested.gpu == find_gpu("gfx1100"));
  CHECK(harvested.has_uneven_l2);

  kernel.device = navi21;
  kernel.memory.gtt = {};
  CHECK(refusal() == "amdgpu reports no GTT memory");
  kernel.device.num_rb_pipes = 0;
  CHECK(refusal() == "amdgpu reports no render back ends");
  kernel.device.high_va_offset = 0;
  CHECK_THAT(refusal(), contains("upper half"));
  kernel.graphics.ib_size_alignment = 64;
  CHECK_THAT(refusal(), contains("padded to 64"));
  kernel.graphics.available_rings = 0;
  CHECK_THAT(refusal(), contains("no working graphics ring"));
  kernel.compute.available_rings = 0;
  CHECK_THAT(refusal(), contains("no working compute ring"));
  kernel.device.external_rev = 0x01;
  CHECK_THAT(refusal(), contains("family 143, revision 0x1"));
  kernel.minor = 27;
  CHECK_THAT(refusal(), contains("version 3.27"));
  kernel.error = -EACCES;
  CHECK_THAT(refusal(), contains("Permission denied"));
}

}  // namespace
}  // namespace scoria::amd
