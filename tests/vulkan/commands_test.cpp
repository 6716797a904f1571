// Transfers, command buffers, and the host's side of the API.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <future>
#include <map>

#include "util/bits.h"
#include "vulkan/fixture.h"

namespace scoria::test {
namespace {

TEST_CASE_METHOD(Fixture, "fills write exactly their range", "[commands]") {
  struct Range {
    uint32_t first, count;
  };
  Words expected(40'003, kUntouched);
  const Buffer buffer(device, expected);
  const Commands commands(device);
  for (const Range range : {Range{0, 1}, {3, 7}, {64, 64}, {131, 1025}, {2001, 33'333}}) {
    vkCmdFillBuffer(commands, buffer, range.first * sizeof(uint32_t),
                    range.count * sizeof(uint32_t), 0x01020300 + range.first);
    std::fill_n(&expected[range.first], range.count, 0x01020300 + range.first);
  }
  vkCmdFillBuffer(commands, buffer, 39'990 * sizeof(uint32_t), VK_WHOLE_SIZE, 7);
  std::fill(expected.begin() + 39'990, expected.end(), 7);
  commands.run();
  check_words(buffer.read(), expected);
}

TEST_CASE_METHOD(Fixture, "copies move bytes at any alignment", "[commands]") {
  const Words contents = random_words(30'000);
  Words expected(contents.size(), kUntouched);
  const Buffer source(device, contents);
  const Buffer target(device, expected);
  const std::vector<VkBufferCopy> regions{
      {0, 0, 4},         {5, 9, 1},          {2, 13, 31},          {64, 64, 256},
      {1001, 402, 4099}, {12, 5000, 70'004}, {119'997, 119'997, 3}};
  const Commands commands(device);
  vkCmdCopyBuffer(commands, source, target, static_cast<uint32_t>(regions.size()), regions.data());
  commands.run();
  for (const VkBufferCopy& region : regions) {
    std::memcpy(reinterpret_cast<char*>(expected.data()) + region.dstOffset,
                reinterpret_cast<const char*>(contents.data()) + region.srcOffset, region.size);
  }
  check_words(target.read(), expected);
}

TEST_CASE_METHOD(Fixture, "updates take their data when they are recorded", "[commands]") {
  constexpr size_t kLargestUpdate = 65'536;
  Words expected(20'000, kUntouched);
  const Buffer buffer(device, expected);
  Words data = random_words(kLargestUpdate / sizeof(uint32_t));
  const Commands commands(device);
  vkCmdUpdateBuffer(commands, buffer, 4, 12, data.data());
  vkCmdUpdateBuffer(commands, buffer, 40, kLargestUpdate, data.data());
  std::copy_n(data.begin(), 3, &expected[1]);
  std::copy(data.begin(), data.end(), &expected[10]);
  std::fill(data.begin(), data.end(), 0);
  commands.run();
  check_words(buffer.read(), expected);
}

TEST_CASE_METHOD(Fixture, "transfers between dispatches leave the bound state alone",
                 "[commands]") {
  const Buffer data(device, Words(4096, 0));
  const Buffer other(device, Words(4096, 0));
  const Program program = scale_program(device, data, 3, 1);
  const uint32_t workgroups = 4096 / kScaleWorkgroupSize;
  const VkBufferCopy all{0, 0, 4096 * sizeof(uint32_t)};
  const uint32_t addend = 100;
  const Commands commands(device);
  program.bind(commands);
  vkCmdFillBuffer(commands, data, 0, VK_WHOLE_SIZE, 2);
  commands.barrier();
  vkCmdDispatch(commands, workgroups, 1, 1);
  commands.barrier();
  vkCmdCopyBuffer(commands, data, other, 1, &all);
  commands.barrier();
  vkCmdPushConstants(commands, program.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 4, 4, &addend);
  vkCmdDispatch(commands, workgroups, 1, 1);
  commands.run();
  check_words(other.read(), Words(4096, 7));
  check_words(data.read(), Words(4096, 121));
}

TEST_CASE_METHOD(Fixture, "secondary command buffers run in their place", "[commands]") {
  const Buffer data(device, Words(kScaleWorkgroupSize, 1));
  const Program times_ten = scale_program(device, data, 10, 0);
  const Program plus_three = scale_program(device, data, 1, 3);
  const Commands secondary(device, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
  times_ten.bind(secondary);
  vkCmdDispatch(secondary, 1, 1, 1);
  secondary.end();

  const Commands primary(device);
  for (int i = 0; i < 2; i++) {
    plus_three.bind(primary);
    vkCmdDispatch(primary, 1, 1, 1);
    primary.barrier();
    vkCmdExecuteCommands(primary, 1, secondary.address());
  }
  primary.run();
  check_words(data.read(), Words(kScaleWorkgroupSize, 430));
}

TEST_CASE_METHOD(Fixture, "a long command buffer can be submitted again and recorded anew",
                 "[commands]") {
  constexpr uint32_t kDispatches = 1000;
  const Buffer data(device, Words(kScaleWorkgroupSize, 0));
  const Program program = scale_program(device, data, 1, 1);
  const Commands commands(device);
  for (uint32_t i = 0; i < kDispatches; i++) {
    program.bind(commands);
    vkCmdDispatch(commands, 1, 1, 1);
    commands.barrier();
  }
  commands.run();
  commands.submit();
  commands.begin();
  program.bind(commands);
  vkCmdDispatch(commands, 0, 1, 1);
  vkCmdDispatch(commands, 1, 1, 1);
  commands.run();
  check_words(data.read(), Words(kScaleWorkgroupSize, 2 * kDispatches + 1));
}

TEST_CASE_METHOD(Fixture, "threads compile and record at the same time", "[host]") {
  std::mutex queue_mutex;
  const auto work = [&](uint32_t addend) {
    const Buffer data(device, Words(kScaleWorkgroupSize, 0));
    for (int i = 0; i < 4; i++) {
      const Program program = scale_program(device, data, 2, addend);
      const Commands commands(device);
      program.bind(commands);
      vkCmdDispatch(commands, 1, 1, 1);
      const std::lock_guard lock(queue_mutex);
      commands.run();
    }
    return data.read();
  };
  std::vector<std::future<Words>> results;
  for (uint32_t i = 1; i <= 4; i++) results.push_back(std::async(std::launch::async, work, i));
  for (uint32_t i = 1; i <= 4; i++)
    check_words(results[i - 1].get(), Words(kScaleWorkgroupSize, 15 * i));
}

TEST_CASE("every device of the instance works, all in one process", "[host]") {
  StrictLog log;
  const Instance instance(&log);
  std::vector<std::future<Words>> results;
  for (VkPhysicalDevice physical : instance.physical_devices()) {
    results.push_back(std::async(std::launch::async, [physical] {
      const Device device(physical);
      const Buffer data(device, Words(kScaleWorkgroupSize, 4));
      scale_program(device, data, 10, 2).run(1);
      return data.read();
    }));
  }
  for (auto& result : results) check_words(result.get(), Words(kScaleWorkgroupSize, 42));
}

// Allocation callbacks that know what is live.
class CountingAllocator {
 public:
  const VkAllocationCallbacks callbacks{
      .pUserData = this,
      .pfnAllocation =
          [](void* self, size_t size, size_t alignment, VkSystemAllocationScope) {
            return static_cast<CountingAllocator*>(self)->replace(
                nullptr, std::max<size_t>(size, 1), alignment);
          },
      .pfnReallocation =
          [](void* self, void* old, size_t size, size_t alignment, VkSystemAllocationScope) {
            return static_cast<CountingAllocator*>(self)->replace(old, size, alignment);
          },
      .pfnFree = [](void* self,
                    void* old) { static_cast<CountingAllocator*>(self)->replace(old, 0, 1); }};
  std::map<void*, size_t> live;
  size_t foreign_frees = 0;

 private:
  void* replace(void* old, size_t size, size_t alignment) {
    const std::lock_guard lock(mutex_);
    void* fresh = size == 0 ? nullptr : std::aligned_alloc(alignment, align_up(size, alignment));
    if (const auto entry = live.find(old); entry != live.end()) {
      if (fresh) std::memcpy(fresh, old, std::min(size, entry->second));
      live.erase(entry);
      std::free(old);
    } else if (old) {
      foreign_frees++;
    }
    if (fresh) live[fresh] = size;
    return fresh;
  }

  std::mutex mutex_;
};

TEST_CASE("objects live in the application's memory, and give all of it back", "[host]") {
  CountingAllocator allocator;
  {
    const Fixture fixture({.allocator = &allocator.callbacks});
    const size_t with_device = allocator.live.size();
    const Buffer data(fixture.device, Words(kScaleWorkgroupSize, 4));
    const Program program = scale_program(fixture.device, data, 10, 2);
    CHECK(allocator.live.size() > with_device);
    program.run(1);
    check_words(data.read(), Words(kScaleWorkgroupSize, 42));
  }
  CHECK(allocator.live.empty());
  CHECK(allocator.foreign_frees == 0);
}

}  // namespace
}  // namespace scoria::test
