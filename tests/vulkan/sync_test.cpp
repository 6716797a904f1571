// Fences, semaphores and events.
#include "vulkan/fixture.h"

namespace scoria::test {
namespace {

constexpr uint64_t kShortWait = 20'000'000;
constexpr VkPipelineStageFlags kAllCommands = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

// A semaphore with, if it is a timeline, a value.
struct Point {
  VkSemaphore semaphore = VK_NULL_HANDLE;
  uint64_t value = 0;
};

// Has a command buffer that appends the digit 1 to a number, and one that appends 2.
struct SyncFixture : Fixture {
  SyncFixture() {
    one.bind(append_one);
    vkCmdDispatch(append_one, 1, 1, 1);
    append_one.end();
    two.bind(append_two);
    vkCmdDispatch(append_two, 1, 1, 1);
    append_two.end();
  }

  uint32_t number() const { return data.words()[0]; }

  Owned<VkSemaphore> create_semaphore(VkSemaphoreType type, uint64_t value = 0) const {
    const VkSemaphoreTypeCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                         .semaphoreType = type,
                                         .initialValue = value};
    return device.create(vkCreateSemaphore, vkDestroySemaphore,
                         {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &info});
  }

  void submit(VkCommandBuffer commands, Point wait, Point signal,
              VkFence fence = VK_NULL_HANDLE) const {
    const uint32_t waits = wait.semaphore ? 1 : 0;
    const uint32_t signals = signal.semaphore ? 1 : 0;
    const VkTimelineSemaphoreSubmitInfo values{VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                               nullptr,
                                               waits,
                                               &wait.value,
                                               signals,
                                               &signal.value};
    const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            &values,
                            waits,
                            &wait.semaphore,
                            &kAllCommands,
                            commands ? 1U : 0U,
                            &commands,
                            signals,
                            &signal.semaphore};
    REQUIRE(vkQueueSubmit(device.queue(), 1, &info, fence) == VK_SUCCESS);
  }

  VkResult wait(Point point, uint64_t timeout) const {
    const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                   .semaphoreCount = 1,
                                   .pSemaphores = &point.semaphore,
                                   .pValues = &point.value};
    return vkWaitSemaphores(device, &info, timeout);
  }

  void signal(Point point) const {
    const VkSemaphoreSignalInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO,
                                     .semaphore = point.semaphore,
                                     .value = point.value};
    REQUIRE(vkSignalSemaphore(device, &info) == VK_SUCCESS);
  }

  uint64_t counter(VkSemaphore semaphore) const {
    uint64_t value = 0;
    REQUIRE(vkGetSemaphoreCounterValue(device, semaphore, &value) == VK_SUCCESS);
    return value;
  }

  Buffer data{device, Words(kScaleWorkgroupSize, 0)};
  Program one = scale_program(device, data, 10, 1);
  Program two = scale_program(device, data, 10, 2);
  Commands append_one{device};
  Commands append_two{device};
};

TEST_CASE_METHOD(SyncFixture, "fences are signalled, waited for and reset", "[sync]") {
  const Owned<VkFence> idle = device.create_fence();
  const Owned<VkFence> fence = device.create_fence(VK_FENCE_CREATE_SIGNALED_BIT);
  const VkFence both[] = {idle, fence};
  CHECK(vkGetFenceStatus(device, fence) == VK_SUCCESS);
  CHECK(vkGetFenceStatus(device, idle) == VK_NOT_READY);
  CHECK(vkWaitForFences(device, 2, both, VK_FALSE, 0) == VK_SUCCESS);
  CHECK(vkWaitForFences(device, 2, both, VK_TRUE, kShortWait) == VK_TIMEOUT);

  REQUIRE(vkResetFences(device, 1, fence.address()) == VK_SUCCESS);
  CHECK(vkGetFenceStatus(device, fence) == VK_NOT_READY);
  submit(append_one, {}, {});
  // A submission of nothing signals its fence after all that came before.
  REQUIRE(vkQueueSubmit(device.queue(), 0, nullptr, fence) == VK_SUCCESS);
  REQUIRE(vkWaitForFences(device, 1, fence.address(), VK_TRUE, kTimeoutNanoseconds) == VK_SUCCESS);
  CHECK(number() == 1);
}

TEST_CASE_METHOD(SyncFixture, "a binary semaphore orders submissions, again and again", "[sync]") {
  const auto semaphore = create_semaphore(VK_SEMAPHORE_TYPE_BINARY);
  submit(append_one, {}, {semaphore});
  submit(append_two, {semaphore}, {});
  submit(VK_NULL_HANDLE, {}, {semaphore});
  submit(append_one, {semaphore}, {});
  REQUIRE(vkQueueWaitIdle(device.queue()) == VK_SUCCESS);
  CHECK(number() == 121);
}

TEST_CASE_METHOD(SyncFixture, "the host signals and waits for a timeline", "[sync]") {
  constexpr uint64_t kLarge = uint64_t{1} << 30;
  const auto timeline = create_semaphore(VK_SEMAPHORE_TYPE_TIMELINE, 5);
  CHECK(counter(timeline) == 5);
  CHECK(wait({timeline, 4}, 0) == VK_SUCCESS);
  CHECK(wait({timeline, 6}, kShortWait) == VK_TIMEOUT);
  signal({timeline, kLarge});
  CHECK(wait({timeline, 6}, 0) == VK_SUCCESS);
  CHECK(counter(timeline) == kLarge);
}

TEST_CASE_METHOD(SyncFixture, "a submission may wait for a timeline before it is signalled",
                 "[sync]") {
  const auto gate = create_semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
  const auto progress = create_semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
  const Owned<VkFence> fence = device.create_fence();
  submit(append_one, {gate, 2}, {progress, 1});
  submit(append_two, {progress, 1}, {progress, 7}, fence);
  signal({gate, 1});
  CHECK(wait({progress, 1}, kShortWait) == VK_TIMEOUT);
  CHECK(vkGetFenceStatus(device, fence) == VK_NOT_READY);
  CHECK(number() == 0);
  signal({gate, 3});
  REQUIRE(wait({progress, 7}, kTimeoutNanoseconds) == VK_SUCCESS);
  CHECK(number() == 12);
  REQUIRE(vkDeviceWaitIdle(device) == VK_SUCCESS);
  CHECK(vkGetFenceStatus(device, fence) == VK_SUCCESS);
}

TEST_CASE_METHOD(SyncFixture, "events pass between the host and the device", "[sync]") {
  const VkEventCreateInfo info{.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
  const auto from_host = device.create(vkCreateEvent, vkDestroyEvent, info);
  const auto from_device = device.create(vkCreateEvent, vkDestroyEvent, info);
  CHECK(vkGetEventStatus(device, from_host) == VK_EVENT_RESET);
  REQUIRE(vkSetEvent(device, from_host) == VK_SUCCESS);
  CHECK(vkGetEventStatus(device, from_host) == VK_EVENT_SET);

  constexpr VkPipelineStageFlags kCompute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  const VkMemoryBarrier written{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
  const Commands commands(device);
  vkCmdWaitEvents(commands, 1, from_host.address(), VK_PIPELINE_STAGE_HOST_BIT, kCompute, 0,
                  nullptr, 0, nullptr, 0, nullptr);
  one.bind(commands);
  vkCmdDispatch(commands, 1, 1, 1);
  vkCmdSetEvent(commands, from_device, kCompute);
  vkCmdWaitEvents(commands, 1, from_device.address(), kCompute, kCompute, 1, &written, 0, nullptr,
                  0, nullptr);
  two.bind(commands);
  vkCmdDispatch(commands, 1, 1, 1);
  commands.barrier();
  vkCmdResetEvent(commands, from_host, kCompute);
  commands.run();

  CHECK(number() == 12);
  CHECK(vkGetEventStatus(device, from_host) == VK_EVENT_RESET);
  CHECK(vkGetEventStatus(device, from_device) == VK_EVENT_SET);
  REQUIRE(vkResetEvent(device, from_device) == VK_SUCCESS);
  CHECK(vkGetEventStatus(device, from_device) == VK_EVENT_RESET);
}

}  // namespace
}  // namespace scoria::test
