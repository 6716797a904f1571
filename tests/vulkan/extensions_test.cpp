// synchronization2, copy_commands2, maintenance4, private data and non-semantic instructions.
#include <array>
#include <cstdlib>

#include "vulkan/extension_fixture.h"

// The loader exports no command of an extension.
#define SCORIA_COMMAND(name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name))

namespace scoria::test {
namespace {

constexpr VkDeviceSize kBytes = kScaleWorkgroupSize * sizeof(uint32_t);

struct Scope {
  VkPipelineStageFlags2 stages;
  VkAccessFlags2 access;
};

constexpr Scope kClear{VK_PIPELINE_STAGE_2_CLEAR_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT};
constexpr Scope kCopy{VK_PIPELINE_STAGE_2_COPY_BIT, VK_ACCESS_2_TRANSFER_READ_BIT};
constexpr Scope kLoad{VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, VK_ACCESS_2_SHADER_STORAGE_READ_BIT};
constexpr Scope kStore{VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                       VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT};

class Dependency {
 public:
  Dependency(Scope source, Scope destination)
      : barrier_{VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                 nullptr,
                 source.stages,
                 source.access,
                 destination.stages,
                 destination.access} {}
  Dependency(const Dependency&) = delete;
  Dependency& operator=(const Dependency&) = delete;

  operator const VkDependencyInfo*() const { return &info_; }

 private:
  VkMemoryBarrier2 barrier_;
  VkDependencyInfo info_{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                         .memoryBarrierCount = 1,
                         .pMemoryBarriers = &barrier_};
};

Owned<VkEvent> create_event(const Device& device) {
  return device.create(vkCreateEvent, vkDestroyEvent,
                       {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO});
}

TEST_CASE_METHOD(ExtensionFixture, "synchronization2 orders clears, dispatches and copies",
                 "[sync]") {
  const Buffer data(device, Words(kScaleWorkgroupSize));
  const Buffer copy(device, Words(kScaleWorkgroupSize, kUntouched));
  const Program program = scale_program(device, data, 10, 2);
  const Owned<VkEvent> kept = create_event(device);
  const Owned<VkEvent> reset = create_event(device);
  vkSetEvent(device, reset);
  const Commands commands(device);
  vkCmdFillBuffer(commands, data, 0, kBytes, 4);
  SCORIA_COMMAND(vkCmdPipelineBarrier2KHR)(commands, Dependency(kClear, kLoad));
  program.bind(commands);
  vkCmdDispatch(commands, 1, 1, 1);
  SCORIA_COMMAND(vkCmdSetEvent2KHR)(commands, kept, Dependency(kStore, kLoad));
  SCORIA_COMMAND(vkCmdWaitEvents2KHR)(commands, 1, kept.address(), Dependency(kStore, kLoad));
  vkCmdDispatch(commands, 1, 1, 1);
  SCORIA_COMMAND(vkCmdPipelineBarrier2KHR)(commands, Dependency(kStore, kCopy));
  const std::array<VkBufferCopy2, 2> regions = {
      {{VK_STRUCTURE_TYPE_BUFFER_COPY_2, nullptr, 0, 4, 8},
       {VK_STRUCTURE_TYPE_BUFFER_COPY_2, nullptr, 8, kBytes - 4, 4}}};
  const VkCopyBufferInfo2 info{
      VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2, nullptr, data, copy, 2, regions.data()};
  SCORIA_COMMAND(vkCmdCopyBuffer2KHR)(commands, &info);
  SCORIA_COMMAND(vkCmdResetEvent2KHR)(commands, reset, VK_PIPELINE_STAGE_2_COPY_BIT);
  commands.run();
  check_words(copy.read(),
              {kUntouched, 422, 422, kUntouched, kUntouched, kUntouched, kUntouched, 422});
  CHECK(vkGetEventStatus(device, kept) == VK_EVENT_SET);
  CHECK(vkGetEventStatus(device, reset) == VK_EVENT_RESET);
}

TEST_CASE_METHOD(ExtensionFixture, "vkQueueSubmit2 waits for and signals semaphores", "[sync]") {
  const Buffer data(device, Words(kScaleWorkgroupSize, 4));
  const Program program = scale_program(device, data, 10, 2);
  const Commands commands(device);
  program.bind(commands);
  vkCmdDispatch(commands, 1, 1, 1);
  commands.end();

  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const auto timeline = device.create(vkCreateSemaphore, vkDestroySemaphore,
                                      {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type});
  const auto binary = device.create(vkCreateSemaphore, vkDestroySemaphore,
                                    {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
  const auto point = [](VkSemaphore semaphore, uint64_t value) {
    return VkSemaphoreSubmitInfo{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, semaphore, value,
                                 VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
  };
  const std::array waits = {point(binary, 0), point(timeline, 3)};
  const VkSemaphoreSubmitInfo end = point(timeline, 7);
  const VkCommandBufferSubmitInfo work{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr,
                                       commands};
  const std::array<VkSubmitInfo2, 2> submits = {
      {{VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, 0, nullptr, 0, nullptr, 1, waits.data()},
       {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, 2, waits.data(), 1, &work, 1, &end}}};
  const Owned<VkFence> fence = device.create_fence();
  REQUIRE(SCORIA_COMMAND(vkQueueSubmit2KHR)(device.queue(), 2, submits.data(), fence) ==
          VK_SUCCESS);
  CHECK(vkWaitForFences(device, 1, fence.address(), VK_TRUE, 1'000'000) == VK_TIMEOUT);
  CHECK(data.read()[0] == 4);

  const VkSemaphoreSignalInfo signal{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, timeline,
                                     waits[1].value};
  REQUIRE(vkSignalSemaphore(device, &signal) == VK_SUCCESS);
  REQUIRE(vkWaitForFences(device, 1, fence.address(), VK_TRUE, kTimeoutNanoseconds) == VK_SUCCESS);
  const VkSemaphoreWaitInfo wait{
      VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, timeline.address(), &end.value};
  REQUIRE(vkWaitSemaphores(device, &wait, kTimeoutNanoseconds) == VK_SUCCESS);
  uint64_t value = 0;
  vkGetSemaphoreCounterValue(device, timeline, &value);
  CHECK(value == end.value);
  check_words(data.read(), Words(kScaleWorkgroupSize, 42));
}

// Submits barriers between fine scopes, or between the coarse ones that include them.
TEST_CASE_METHOD(ExtensionFixture, "child: barriers", "[.][child]") {
  const auto submit = [&](Scope source, Scope destination) {
    const Commands commands(device);
    SCORIA_COMMAND(vkCmdPipelineBarrier2KHR)(commands, Dependency(source, destination));
    REQUIRE(vkEndCommandBuffer(commands) == VK_SUCCESS);
    commands.submit();
  };
  const bool fine = std::getenv("SCORIA_TEST_FINE") != nullptr;
  const Scope clear = fine ? kClear : Scope{VK_PIPELINE_STAGE_2_TRANSFER_BIT, kClear.access};
  const Scope copy = fine ? kCopy : Scope{VK_PIPELINE_STAGE_2_TRANSFER_BIT, kCopy.access};
  const Scope load = fine ? kLoad : Scope{kLoad.stages, VK_ACCESS_2_SHADER_READ_BIT};
  const Scope store = fine ? kStore : Scope{kStore.stages, VK_ACCESS_2_SHADER_WRITE_BIT};
  for (const Scope source : {clear, store}) {
    for (const Scope destination : {copy, load, store}) submit(source, destination);
  }
}

// Results cannot show a missing cache flush, but packets do.
TEST_CASE("a fine barrier has the packets of the coarse one that includes it", "[.][scoria]") {
  const auto packets = [](const std::string& settings) {
    const std::string output = run_child(settings + " SCORIA_DEBUG=cmds", "child: barriers");
    const size_t start = output.find("; submit0000");
    REQUIRE(start != std::string::npos);
    return output.substr(start, output.find("=====", start) - start);
  };
  CHECK(packets("SCORIA_TEST_FINE=1") == packets(""));
}

TEST_CASE_METHOD(ExtensionFixture, "a buffer's requirements are known before it exists", "[host]") {
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = 1001,
                                .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  VkMemoryRequirements actual{};
  vkGetBufferMemoryRequirements(device, device.create(vkCreateBuffer, vkDestroyBuffer, info),
                                &actual);
  const VkDeviceBufferMemoryRequirements query{VK_STRUCTURE_TYPE_DEVICE_BUFFER_MEMORY_REQUIREMENTS,
                                               nullptr, &info};
  VkMemoryRequirements2 foretold{VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
  SCORIA_COMMAND(vkGetDeviceBufferMemoryRequirementsKHR)(device, &query, &foretold);
  CHECK(foretold.memoryRequirements.size >= info.size);
  CHECK(foretold.memoryRequirements.alignment == actual.alignment);
  CHECK(foretold.memoryRequirements.memoryTypeBits == actual.memoryTypeBits);
}

TEST_CASE_METHOD(ExtensionFixture, "a workgroup size by ids, beside non-semantic instructions",
                 "[shader]") {
  const char* const non_semantic = VK_KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION_NAME;
  const Words code = shader("size_by_id");
  if (!can_run(device, code, device.features().has_extension(non_semantic))) return;
  DeviceOptions options = with_extensions();
  options.extensions.push_back(non_semantic);
  const Device extended(device.physical(), options);
  const Buffer data(extended, Words(kScaleWorkgroupSize, kUntouched));
  const Program program(
      extended, {.code = code, .bindings = storage_bindings({data}), .constants = {{0, 3}}});
  program.run(1);
  check_words(data.read(), {0, 1, 2, 3, 4, 5, kUntouched, kUntouched});
}

TEST_CASE_METHOD(ExtensionFixture, "private data belongs to one object and one slot", "[host]") {
  const auto create_slot = [&] {
    return device.create(SCORIA_COMMAND(vkCreatePrivateDataSlotEXT),
                         SCORIA_COMMAND(vkDestroyPrivateDataSlotEXT),
                         {.sType = VK_STRUCTURE_TYPE_PRIVATE_DATA_SLOT_CREATE_INFO});
  };
  const auto set = [&](VkEvent event, VkPrivateDataSlot slot, uint64_t value) {
    check(SCORIA_COMMAND(vkSetPrivateDataEXT)(device, VK_OBJECT_TYPE_EVENT,
                                              reinterpret_cast<uint64_t>(event), slot, value),
          "vkSetPrivateData");
  };
  const auto get = [&](VkEvent event, VkPrivateDataSlot slot) {
    uint64_t value = kUntouched;
    SCORIA_COMMAND(vkGetPrivateDataEXT)
    (device, VK_OBJECT_TYPE_EVENT, reinterpret_cast<uint64_t>(event), slot, &value);
    return value;
  };
  const auto lasting_slot = create_slot();
  const auto lasting_event = create_event(device);
  set(lasting_event, lasting_slot, UINT64_MAX);
  // Later rounds are likely to get the addresses of the earlier ones.
  for (int round = 0; round < 3; ++round) {
    const auto slot = create_slot();
    const auto event = create_event(device);
    CHECK(get(lasting_event, slot) == 0);
    CHECK(get(event, lasting_slot) == 0);
    set(lasting_event, slot, 1);
    set(lasting_event, slot, 2);
    set(event, lasting_slot, 3);
    CHECK(get(lasting_event, slot) == 2);
    CHECK(get(event, lasting_slot) == 3);
    CHECK(get(event, slot) == 0);
  }
  CHECK(get(lasting_event, lasting_slot) == UINT64_MAX);
}

}  // namespace
}  // namespace scoria::test
