// What Scoria promises beyond Vulkan, and the edges of its own design. These cases are hidden, as
// other drivers need not pass them: ask for [driver].
#include <array>
#include <cstring>
#include <optional>

#include "support/failing_allocator.h"
#include "vulkan/fixture.h"

namespace scoria::test {
namespace {

Owned<VkSemaphore> create_timeline(const Device& device) {
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  return device.create(vkCreateSemaphore, vkDestroySemaphore,
                       {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type});
}

// Submits commands that wait for the timeline to reach 1.
VkResult submit_after(const Device& device, VkSemaphore timeline, VkCommandBuffer commands,
                      VkFence fence) {
  const uint64_t value = 1;
  const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkTimelineSemaphoreSubmitInfo values{
      .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
      .waitSemaphoreValueCount = 1,
      .pWaitSemaphoreValues = &value};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &values,
                          .waitSemaphoreCount = 1,
                          .pWaitSemaphores = &timeline,
                          .pWaitDstStageMask = &stages,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
  return vkQueueSubmit(device.queue(), 1, &info, fence);
}

VkResult submit(const Device& device, const std::vector<VkCommandBuffer>& buffers) {
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = static_cast<uint32_t>(buffers.size()),
                          .pCommandBuffers = buffers.data()};
  return vkQueueSubmit(device.queue(), 1, &info, VK_NULL_HANDLE);
}

// Makes most kinds of object, and throws when a call fails.
void run_workload(const Device& device) {
  const Buffer data(device, Words(kScaleWorkgroupSize));
  const Program program = scale_program(device, data, 10, 2);
  const Owned<VkSemaphore> timeline = create_timeline(device);
  const Owned<VkEvent> event =
      device.create(vkCreateEvent, vkDestroyEvent, {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO});
  const Commands secondary(device, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
  program.bind(secondary);
  vkCmdDispatch(secondary, 1, 1, 1);
  secondary.end();

  const Commands primary(device);
  const Words fours(kScaleWorkgroupSize, 4);
  vkCmdUpdateBuffer(primary, data, 0, fours.size() * sizeof(uint32_t), fours.data());
  primary.barrier();
  vkCmdExecuteCommands(primary, 1, secondary.address());
  primary.end();
  check(submit_after(device, timeline, primary, VK_NULL_HANDLE), "vkQueueSubmit");
  const VkSemaphoreSignalInfo signal{
      .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = timeline, .value = 1};
  check(vkSignalSemaphore(device, &signal), "vkSignalSemaphore");
  check(vkQueueWaitIdle(device.queue()), "vkQueueWaitIdle");
  check_words(data.read(), Words(kScaleWorkgroupSize, 42));
}

TEST_CASE("a failed allocation leaks nothing, and leaves the device usable", "[.][driver]") {
  const Instance instance;
  for (size_t failing = 0;; ++failing) {
    INFO("allocation " << failing);
    FailingAllocator allocator(failing);
    std::optional<Device> device;
    try {
      device.emplace(instance.chosen_device(), DeviceOptions{.allocator = allocator.callbacks()});
      run_workload(*device);
    } catch (const std::runtime_error& error) {
      REQUIRE(allocator.has_failed());
      REQUIRE(std::string_view(error.what()).ends_with("VkResult -1"));
      if (device) run_workload(*device);
    }
    device.reset();
    REQUIRE(allocator.live() == 0);
    if (!allocator.has_failed()) break;
  }
}

TEST_CASE_METHOD(Fixture, "a fault ends every wait, even behind a submission that is held back",
                 "[.][driver]") {
  const Commands harmless(device);
  harmless.end();
  const Owned<VkFence> fence = device.create_fence();
  const Owned<VkSemaphore> never = create_timeline(device);
  const Owned<VkEvent> go =
      device.create(vkCreateEvent, vkDestroyEvent, {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO});
  const Commands stray(device);
  vkCmdWaitEvents(stray, 1, go.address(), VK_PIPELINE_STAGE_HOST_BIT,
                  VK_PIPELINE_STAGE_TRANSFER_BIT, 0, nullptr, 0, nullptr, 0, nullptr);
  vkCmdFillBuffer(stray, Buffer(device, Words(4)), 0, VK_WHOLE_SIZE, 1);
  stray.end();

  REQUIRE(submit(device, {stray}) == VK_SUCCESS);
  REQUIRE(submit_after(device, never, harmless, fence) == VK_SUCCESS);
  vkSetEvent(device, go);
  CHECK(vkWaitForFences(device, 1, fence.address(), VK_TRUE, UINT64_MAX) == VK_ERROR_DEVICE_LOST);
  CHECK(vkDeviceWaitIdle(device) == VK_ERROR_DEVICE_LOST);
  CHECK(vkGetEventStatus(device, go) == VK_ERROR_DEVICE_LOST);
  CHECK(submit(device, {harmless}) == VK_ERROR_DEVICE_LOST);
  CHECK(log.take() == std::vector<std::string>{"device lost: a submission faulted or hung"});

  run_workload(Device(device.physical()));
}

TEST_CASE_METHOD(Fixture, "one submit takes more command buffers than the kernel does",
                 "[.][driver]") {
  constexpr uint32_t kRuns = 300;
  const Buffer data(device, Words(kScaleWorkgroupSize));
  const Program program = scale_program(device, data, 1, 1);
  const Commands commands(device);
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
  vkResetCommandBuffer(commands, 0);
  vkBeginCommandBuffer(commands, &begin);
  program.bind(commands);
  for (int i = 0; i < 500; ++i) commands.barrier();  // Several segments lie before the dispatch.
  vkCmdDispatch(commands, 1, 1, 1);
  commands.end();
  REQUIRE(submit(device, std::vector<VkCommandBuffer>(kRuns, commands)) == VK_SUCCESS);
  REQUIRE(vkQueueWaitIdle(device.queue()) == VK_SUCCESS);
  check_words(data.read(), Words(kScaleWorkgroupSize, kRuns));
}

TEST_CASE_METHOD(Fixture, "a transfer may be larger than one packet moves", "[.][driver]") {
  constexpr size_t kWords = (size_t{1} << 24) + 5;
  constexpr size_t kBytes = kWords * sizeof(uint32_t);
  const Buffer source(device, Words(kWords));
  const Buffer destination(device, Words(kWords));
  const Commands commands(device);
  vkCmdFillBuffer(commands, source, 0, kBytes - 8, 0x11111111);
  vkCmdFillBuffer(commands, source, kBytes - 8, 8, 0x22222222);
  commands.barrier();
  const VkBufferCopy region{.srcOffset = 0, .dstOffset = 1, .size = kBytes - 2};
  vkCmdCopyBuffer(commands, source, destination, 1, &region);
  commands.run();
  const std::span<uint32_t> words = destination.words();
  CHECK(words[0] == 0x11111100);
  CHECK(std::memcmp(&words[1], source.words().data(), kBytes - 12) == 0);
  CHECK(words[kWords - 2] == 0x22222211);
  CHECK(words[kWords - 1] == 0x00222222);
}

TEST_CASE_METHOD(Fixture, "a wait may be for any of very many fences", "[.][driver]") {
  std::vector<Owned<VkFence>> fences(600);
  for (Owned<VkFence>& fence : fences) fence = device.create_fence();
  const std::vector<VkFence> handles(fences.begin(), fences.end());
  CHECK(vkWaitForFences(device, 600, handles.data(), VK_FALSE, 1000) == VK_TIMEOUT);
  REQUIRE(vkQueueSubmit(device.queue(), 0, nullptr, handles[300]) == VK_SUCCESS);
  CHECK(vkWaitForFences(device, 600, handles.data(), VK_FALSE, kTimeoutNanoseconds) == VK_SUCCESS);
  CHECK(vkWaitForFences(device, 600, handles.data(), VK_TRUE, 0) == VK_TIMEOUT);
  CHECK(vkQueueWaitIdle(device.queue()) == VK_SUCCESS);
}

Owned<VkDescriptorSetLayout> storage_layout(const Device& device, uint32_t count) {
  const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count,
                                             VK_SHADER_STAGE_COMPUTE_BIT};
  return device.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                       {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                        .bindingCount = 1,
                        .pBindings = &binding});
}

TEST_CASE_METHOD(Fixture, "a descriptor pool tells exhaustion from fragmentation", "[.][driver]") {
  const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 3};
  const auto pool = device.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                  {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                   .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                                   .maxSets = 4,
                                   .poolSizeCount = 1,
                                   .pPoolSizes = &size});
  const auto one = storage_layout(device, 1);
  const auto two = storage_layout(device, 2);
  std::array<VkDescriptorSet, 4> sets{};
  const auto allocate = [&](const std::vector<VkDescriptorSetLayout>& layouts) {
    const VkDescriptorSetAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = pool,
        .descriptorSetCount = static_cast<uint32_t>(layouts.size()),
        .pSetLayouts = layouts.data()};
    return vkAllocateDescriptorSets(device, &info, sets.data());
  };
  CHECK(allocate({two, two}) == VK_ERROR_OUT_OF_POOL_MEMORY);
  CHECK(sets[0] == VK_NULL_HANDLE);
  REQUIRE(allocate({one, one, one}) == VK_SUCCESS);
  sets[1] = VK_NULL_HANDLE;
  vkFreeDescriptorSets(device, pool, 3, sets.data());
  CHECK(allocate({two}) == VK_ERROR_FRAGMENTED_POOL);
  vkResetDescriptorPool(device, pool, 0);
  CHECK(allocate({two, one}) == VK_SUCCESS);
}

TEST_CASE_METHOD(Fixture, "a template writes descriptors from the application's layout",
                 "[.][driver]") {
  const Buffer first(device, Words(kScaleWorkgroupSize, 1));
  const Buffer second(device, Words(kScaleWorkgroupSize, 4));
  const Program program = scale_program(device, first, 10, 2);
  const std::array<VkDescriptorBufferInfo, 2> data = {first.range(), second.range()};
  const VkDescriptorUpdateTemplateEntry entry{.descriptorCount = 1,
                                              .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                              .offset = sizeof(data[0])};
  const auto layout = storage_layout(device, 1);
  const auto update =
      device.create(vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
                    {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
                     .descriptorUpdateEntryCount = 1,
                     .pDescriptorUpdateEntries = &entry,
                     .descriptorSetLayout = layout});
  vkUpdateDescriptorSetWithTemplate(device, program.set(0), update, data.data());
  program.run(1);
  check_words(first.read(), Words(kScaleWorkgroupSize, 1));
  check_words(second.read(), Words(kScaleWorkgroupSize, 42));
}

TEST_CASE_METHOD(Fixture, "a promoted struct agrees with the core one", "[.][driver]") {
  VkPhysicalDeviceSubgroupProperties subgroup{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceVulkan11Properties core{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, .pNext = &subgroup};
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                  .pNext = &core};
  vkGetPhysicalDeviceProperties2(device.physical(), &all);
  CHECK((subgroup.supportedOperations & VK_SUBGROUP_FEATURE_BASIC_BIT));
  CHECK(subgroup.supportedOperations == core.subgroupSupportedOperations);
  CHECK(all.properties.limits.maxComputeWorkGroupSize[0] == 1024);
}

TEST_CASE_METHOD(Fixture, "a missing feature is refused by name", "[.][driver]") {
  const VkPhysicalDeviceProtectedMemoryFeatures features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROTECTED_MEMORY_FEATURES,
      .protectedMemory = VK_TRUE};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue};
  VkDevice refused = VK_NULL_HANDLE;
  CHECK(vkCreateDevice(device.physical(), &info, nullptr, &refused) ==
        VK_ERROR_FEATURE_NOT_PRESENT);
  CHECK_THAT(log.take().at(0), contains("lacks the feature protectedMemory"));
}

TEST_CASE_METHOD(Fixture, "a pipeline cache starts with the device's header", "[.][driver]") {
  const auto cache = device.create(vkCreatePipelineCache, vkDestroyPipelineCache,
                                   {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO});
  VkPipelineCacheHeaderVersionOne header{};
  size_t size = sizeof(header) - 1;
  CHECK(vkGetPipelineCacheData(device, cache, &size, &header) == VK_INCOMPLETE);
  CHECK(size == 0);
  size = sizeof(header);
  CHECK(vkGetPipelineCacheData(device, cache, &size, &header) == VK_SUCCESS);
  CHECK(header.headerSize == 32);
  CHECK(header.deviceID == device.properties().deviceID);
  CHECK(std::memcmp(header.pipelineCacheUUID, device.properties().pipelineCacheUUID, 16) == 0);
}

TEST_CASE_METHOD(Fixture, "a query that never ran is unavailable", "[.][driver]") {
  const auto pool = device.create(vkCreateQueryPool, vkDestroyQueryPool,
                                  {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_OCCLUSION,
                                   .queryCount = 2});
  constexpr VkQueryResultFlags kFlags = VK_QUERY_RESULT_WITH_AVAILABILITY_BIT;
  const Words expected = {kUntouched, 0, kUntouched, 0};
  const Buffer copied(device, Words(4, kUntouched));
  const Commands commands(device);
  vkCmdResetQueryPool(commands, pool, 0, 2);
  vkCmdCopyQueryPoolResults(commands, pool, 0, 2, copied, 0, 8, kFlags);
  commands.run();
  check_words(copied.read(), expected);
  Words read(4, kUntouched);
  CHECK(vkGetQueryPoolResults(device, pool, 0, 2, 16, read.data(), 8, kFlags) == VK_NOT_READY);
  check_words(read, expected);
}

}  // namespace
}  // namespace scoria::test
