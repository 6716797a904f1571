// What the Adreno driver writes, and what its winsys asks of a simulated kernel.
#include <sys/mman.h>

#include <atomic>
#include <cerrno>
#include <vector>

#include "adreno/driver/generation.h"
#include "adreno/hw/pm4/decode.h"
#include "adreno/winsys/msm_winsys.h"
#include "sim/simulator.h"
#include "support/catch.h"

namespace scoria::adreno {
namespace {

using test::contains;
namespace msm = drm::msm;

const Gpu& kA630 = *find_gpu("a630");
const Gpu& kA660 = *find_gpu("a660");
const Gpu& kA750 = *find_gpu("a750");

std::string text_of(const Packets& packets, const Gpu& gpu = kA660) {
  std::string text;
  for (std::span<const uint32_t> words = packets.words(); !words.empty();) {
    const size_t length = 1 + pm4::body_dwords(words[0]);
    text += pm4::describe_packet(gpu.generation, words.first(length)) + "\n";
    words = words.subspan(length);
  }
  return text;
}

TEST_CASE("descriptors count whole texels and vec4s, from an aligned address") {
  const auto describe = [](VkDescriptorType type, vk::BufferRange range) {
    return packets::buffer_descriptor(kA660, type, range)[0];
  };
  CHECK(describe(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, {0x1'0000'2054, 7}) ==
        DescriptorWords{0x06000000, 4, 0x800a0010, 0, 0x2040, 1});
  CHECK(describe(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, {0x1'0000'2040, 17}) ==
        DescriptorWords{0x2040, 0x40001});
  CHECK(describe(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, {0x40, 1 << 19})[1] == 4096U << 17);
  CHECK(describe(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, {}) == DescriptorWords{});
}

TEST_CASE("a barrier touches the caches only where data leaves or enters UCHE") {
  constexpr auto kCompute = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
  constexpr auto kTransfer = VK_PIPELINE_STAGE_2_TRANSFER_BIT;
  constexpr auto kAll = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
  constexpr auto kRead = VK_ACCESS_2_MEMORY_READ_BIT;
  constexpr auto kWrite = VK_ACCESS_2_MEMORY_WRITE_BIT;

  CHECK(actions_for(kA660, {VK_PIPELINE_STAGE_2_TOP_OF_PIPE_BIT, 0, kCompute, kRead}) ==
        CacheActions{});
  CHECK(actions_for(kA660, {kCompute, kWrite, kCompute, kRead}) ==
        CacheActions{.wait_for_idle = true});
  CHECK(actions_for(kA660, {kTransfer, VK_ACCESS_2_TRANSFER_WRITE_BIT, kCompute, 0}) ==
        CacheActions{.invalidate_uche = true, .wait_for_idle = true});
  CHECK(actions_for(kA660, {kCompute, 0, kTransfer, VK_ACCESS_2_TRANSFER_WRITE_BIT}) ==
        CacheActions{.invalidate_ccu = true, .clean_uche = true, .wait_for_idle = true});
  CHECK(actions_for(kA660, {kCompute, kWrite, kAll, VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT}) ==
        CacheActions{.clean_uche = true, .wait_for_idle = true, .stop_prefetch = true});
  CHECK(text_of(packets::flush(kA660, actions_for(kA660, {kAll, kWrite, kAll, kRead | kWrite}),
                               0x40)) ==
        "CP_EVENT_WRITE event=pc_ccu_flush_color_ts address=0x40\n"
        "CP_EVENT_WRITE event=pc_ccu_invalidate_color\n"
        "CP_EVENT_WRITE event=cache_flush_ts address=0x40\n"
        "CP_EVENT_WRITE event=cache_invalidate\n"
        "CP_WAIT_FOR_IDLE\nCP_WAIT_FOR_ME\n");
}

TEST_CASE("a blit ends where either of its rows does") {
  Transfer rest{.destination = 0x10001, .source = 0x2003f, .size = 20000};
  const std::string first = text_of(packets::blit_row(kA660, rest));
  CHECK_THAT(first, contains("GRAS_2D_SRC_BR_X value=0x3fff"));
  CHECK_THAT(first, contains("GRAS_2D_DST_BR x=0x3fc1"));
  CHECK((rest.source == 0x24000 && rest.destination == 0x13fc2 && rest.size == 3679));
  packets::blit_row(kA660, rest);
  CHECK(rest.size == 0);
}

TEST_CASE("a shader's needs are rounded up to the registers' units") {
  const Gpu& gpu = *find_gpu("a660");
  ShaderConfig config{.branch_stack = 3, .local_bytes = 2049, .constant_vec4s = 132};
  config.instruction_bytes = 128 * pm4::kInstructionLineBytes;
  const std::string text = text_of(packets::bind_compute_shader(gpu, 0x1000, config, {0x40, 1024}));
  for (const char* part : {"branch_stack=2", "shared_size=2 constant_ram=vec4s_192", "units=0x7f",
                           "size_per_fiber=2", "size_per_core=0x400", "offset=0x800"}) {
    CHECK_THAT(text, contains(part));
  }
  CHECK_THAT(text_of(packets::launch(gpu, config, {})), contains("SP_FS_INSTRLEN lines=0x80"));
}

TEST_CASE("depth is tested early only where that cannot be observed") {
  const auto is_early = [](const FragmentConfig& config, const vk::GraphicsState& state) {
    const std::string text = text_of(packets::set_depth_stencil(kA660, config, state));
    return text.find("order=late") == std::string::npos;
  };
  const vk::GraphicsState tests = {.depth_stencil = {.depth_test = true}};
  const vk::GraphicsState writes = {.depth_stencil = {.depth_test = true, .depth_write = true}};
  const vk::GraphicsState counts = {.depth_stencil = {.depth_test = true}, .counts_samples = true};
  CHECK(is_early({}, writes));
  CHECK(is_early({.kills = true}, tests));
  CHECK(is_early({.early_tests = true, .kills = true, .writes_memory = true}, writes));
  CHECK_FALSE(is_early({.kills = true}, writes));
  CHECK_FALSE(is_early({.kills = true}, counts));
  CHECK_FALSE(is_early({.writes_memory = true}, tests));
  CHECK_FALSE(is_early({.depth_output = 0}, tests));
}

TEST_CASE("the guard band ends where the rasteriser's coordinates do") {
  vk::GraphicsState state;
  state.viewports.viewports[0] = {0, 64, 16384, -64, 0, 1};
  CHECK_THAT(text_of(packets::set_rasterizer(kA660, state)),
             contains("horizontal=0x5f vertical=0x1ff"));
}

TEST_CASE("a logic op passes over float targets") {
  vk::GraphicsState state = {
      .formats = {.colors = {VK_FORMAT_R16_SFLOAT, VK_FORMAT_R8_UINT}},
      .blend = {.logic_op_enable = true, .logic_op = VK_LOGIC_OP_AND_INVERTED}};
  const std::string text = text_of(packets::set_blending({}, state));
  CHECK_THAT(text, contains("logic_table=2"));
  CHECK_THAT(text, contains("SP_BLEND_CNTL reads_targets=2"));
}

TEST_CASE("a barrier within a rendering cleans the CCU of the stage that wrote") {
  constexpr auto kFragment = VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT;
  constexpr auto kInput = VK_ACCESS_2_INPUT_ATTACHMENT_READ_BIT;
  CHECK(actions_for(kA660, {VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                            VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT, kFragment, kInput}) ==
        CacheActions{.clean_ccu = true, .invalidate_uche = true, .wait_for_idle = true});
  CHECK(actions_for(kA660, {VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
                            VK_ACCESS_2_MEMORY_WRITE_BIT, kFragment, kInput}) ==
        CacheActions{.clean_depth_ccu = true, .invalidate_uche = true, .wait_for_idle = true});
}

TEST_CASE("CCHE is emptied after a shader's write, unless UCHE is") {
  constexpr auto kCompute = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
  constexpr auto kAll = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
  constexpr auto kRead = VK_ACCESS_2_MEMORY_READ_BIT;
  constexpr auto kWrite = VK_ACCESS_2_MEMORY_WRITE_BIT;
  const auto barrier = [](const vk::Dependency& dependency) {
    return text_of(packets::flush(kA750, actions_for(kA750, dependency), 0x40), kA750);
  };
  for (const VkAccessFlags2 write : {kWrite, VK_ACCESS_2_SHADER_WRITE_BIT}) {
    CHECK(barrier({kCompute, write, kCompute, kRead}) == "CP_CCHE_INVALIDATE\nCP_WAIT_FOR_IDLE\n");
  }
  CHECK(barrier({kCompute, kRead, kCompute, kWrite}) == "CP_WAIT_FOR_IDLE\n");
  CHECK(barrier({kAll, kWrite, kAll, kRead | kWrite}) ==
        "CP_EVENT_WRITE7 event=ccu_clean_color\n"
        "CP_EVENT_WRITE7 event=ccu_invalidate_color\n"
        "CP_EVENT_WRITE7 event=cache_clean\n"
        "CP_EVENT_WRITE7 event=cache_invalidate\n"
        "CP_WAIT_FOR_IDLE\nCP_WAIT_FOR_ME\n");
}

TEST_CASE("a750 is given no constants, but the places where its preamble finds them") {
  const ShaderConfig config = {.early_preamble = true,
                               .constant_vec4s = 260,
                               .push_constants = {0, 1},
                               .immediates = {4, 8},
                               .instruction_bytes = 128,
                               .immediates_offset = 128};
  const std::string text = text_of(packets::bind_compute_shader(kA750, 0x1000, config, {}), kA750);
  for (const char* part : {"early_preamble", "constant_ram=vec4s_512", "reads_shared_constants",
                           "first=1 type=ubo", "tile_height=0x11"}) {
    CHECK_THAT(text, contains(part));
  }
  CHECK_THAT(text, !contains("type=constants") && !contains("source=indirect"));
}

TEST_CASE("a7xx clamps depth to between 0 and 1 where the pipeline does not clamp it") {
  vk::GraphicsState state;
  state.viewports.viewports[0] = {0, 0, 64, 64, 0.25F, 0.5F};
  const auto on = [&](const Gpu& gpu) { return text_of(packets::set_rasterizer(gpu, state), gpu); };
  CHECK_THAT(on(kA660), !contains("clamp_depth"));
  CHECK_THAT(on(kA750), contains("clamp_depth") && contains("0x3f800000"));
  state.rasterizer.depth_clamp = true;
  CHECK_THAT(on(kA750), contains("clamp_depth") && contains("0x3e800000"));
}

TEST_CASE("a630 has descriptors of words, tracked registers and its own tuning for blits") {
  CHECK(packets::buffer_descriptor(kA630, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, {0x2054, 7})[0] ==
        DescriptorWords{0x12c00000, 2, 0x80050010, 0, 0x2040});
  CHECK_THAT(text_of(packets::graphics_preamble(kA630)[1]), contains("tracker=render_control"));
  CHECK_THAT(text_of(packets::graphics_preamble(kA660)[1]), !contains("CP_REG_WRITE"));
  CHECK(text_of(packets::enter_blits(kA630)) ==
        "CP_WAIT_FOR_IDLE\nset RB_DBG_ECO_CNTL value=0x5100000\n");
  CHECK(text_of(packets::leave_blits(kA630)) ==
        "CP_WAIT_FOR_IDLE\nset RB_DBG_ECO_CNTL value=0x4100000\n");
  CHECK(packets::enter_blits(kA660).words().empty());
  CHECK_THAT(text_of(packets::bind_compute_shader(kA630, 0x1000, {}, {})),
             !contains("SP_CS_CNTL_0"));
}

// Changes the answer to one parameter.
struct AlteredKernel : drm::Kernel {
  std::unique_ptr<drm::Kernel> real = sim::open_device("a660");
  msm::Param param = {};
  std::optional<uint64_t> answer;

  int ioctl(unsigned long request, void* argument) noexcept override {
    auto* query = static_cast<msm::GetParam*>(argument);
    if (request != msm::kGetParam || query->param != param) return real->ioctl(request, argument);
    query->value = answer.value_or(0);
    return answer ? 0 : -EINVAL;
  }
  void* mmap(uint64_t offset, size_t size) noexcept override { return real->mmap(offset, size); }
};

TEST_CASE("any patch level and speed bin is taken, and a refusal names its cause") {
  AlteredKernel kernel;
  std::string refusal;
  kernel.param = msm::Param::chip_id;
  kernel.answer = 0xffff'0606'0001;
  CHECK(query_device(kernel, refusal).value_or(DeviceInfo{}).gpu == find_gpu("a660"));
  kernel.answer = 0x0604'0001;
  CHECK_FALSE(query_device(kernel, refusal));
  CHECK(refusal == "unknown Adreno GPU: chip id 0x6040001");
  kernel.param = msm::Param::va_start;
  kernel.answer.reset();
  CHECK_FALSE(query_device(kernel, refusal));
  CHECK_THAT(refusal, contains("its own GPU addresses"));
  kernel.answer = 0;
  for (const msm::Param param : {msm::Param::va_start, msm::Param::va_size}) {
    kernel.param = param;
    CHECK_FALSE(query_device(kernel, refusal));
    CHECK_THAT(refusal, contains("cannot be used"));
  }
}

// Like the real one, it keeps 32 bits of a size, and its fence numbers wrap: after the first here.
struct NarrowKernel : AlteredKernel {
  static constexpr uint32_t kLastFence = INT32_MAX - 1;
  uint32_t latest = 0;

  int ioctl(unsigned long request, void* argument) noexcept override {
    if (request == msm::kGemNew) static_cast<msm::GemNew*>(argument)->size &= UINT32_MAX;
    if (request == msm::kWaitFence) {
      msm::WaitFence wait = *static_cast<msm::WaitFence*>(argument);
      if (static_cast<int32_t>(wait.fence - latest) > 0) return -EINVAL;
      wait.fence = wait.fence == kLastFence ? 1 : wait.fence + 1;
      return real->ioctl(request, &wait);
    }
    const int error = real->ioctl(request, argument);
    if (request == msm::kGemSubmit) {
      uint32_t& fence = static_cast<msm::GemSubmit*>(argument)->fence;
      latest = fence = fence == 1 ? kLastFence : fence - 1;
    }
    return error;
  }
};

TEST_CASE("an address is used again only when the submissions that listed it are done") {
  const std::unique_ptr<drm::Kernel> kernel =
      GENERATE(false, true) ? std::make_unique<NarrowKernel>() : sim::open_device("a660");
  std::string refusal;
  vk::Owned<vk::Winsys> winsys;
  const DeviceInfo info = query_device(*kernel, refusal).value_or(DeviceInfo{});
  REQUIRE(create_winsys(*kernel, info, {}, winsys) == VK_SUCCESS);
  const auto create = [&] {
    vk::BoInfo bo{.size = 4096};
    REQUIRE(winsys->create_bo(bo) == VK_SUCCESS);
    return bo;
  };
  vk::BoInfo huge{.size = (uint64_t{1} << 32) + 4096};
  CHECK(winsys->create_bo(huge) == VK_ERROR_OUT_OF_DEVICE_MEMORY);
  const vk::BoInfo first = create();
  const vk::BoInfo commands = create();
  uint64_t offset = 0;
  REQUIRE(winsys->query_mmap_offset(commands, offset) == 0);
  auto* words = static_cast<uint32_t*>(kernel->mmap(offset, commands.size));
  const Packets wait = Packets().add(
      pm4::CpWaitRegMem{pm4::Compare::equal, pm4::Poll::memory, commands.address, 1, 1});
  std::copy(wait.words().begin(), wait.words().end(), words + 1);
  const vk::CommandSegment segment{commands.address + 4, 7, commands.handle};
  drm::SyncPoint done{.value = 1};
  REQUIRE(drm::create_syncobj(*kernel, done.syncobj) == 0);
  REQUIRE(winsys->submit({.segments = {&segment, 1}}) == 0);

  winsys->destroy_bo(first);
  const vk::BoInfo second = create();
  CHECK(second.address != first.address);
  REQUIRE(winsys->submit({.segments = {&segment, 1}, .signals = {&done, 1}}) == 0);
  winsys->destroy_bo(second);
  std::atomic_ref(words[0]).store(1);
  REQUIRE(drm::wait_for_points(*kernel, {&done, 1}, drm::WaitFor::all_signaled, INT64_MAX) == 0);
  CHECK(create().address == first.address);
  CHECK(create().address == second.address);
  CHECK_FALSE(winsys->is_lost());
  munmap(words, commands.size);
}

}  // namespace
}  // namespace scoria::adreno
