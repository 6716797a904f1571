// Many threads, and many rounds. SCORIA_TEST_ROUNDS says how many rounds.
#include <barrier>
#include <future>

#include "util/text.h"
#include "vulkan/cached_pipelines.h"
#include "vulkan/faults/process.h"
#include "vulkan/faults/scenario.h"

namespace scoria::test {
namespace {

uint32_t rounds() { return index_from_environment("SCORIA_TEST_ROUNDS", UINT32_MAX, 50); }

// Catch2's assertions are for one thread, so these throw. The queue is locked for no longer than
// Vulkan asks, so that ThreadSanitizer sees little order but the driver's own.
class Worker {
 public:
  Worker(const Device& device, VkPipelineCache cache, std::mutex& queue_mutex)
      : device_(device), cache_(cache), queue_mutex_(queue_mutex) {}

  // What a thread does first after a barrier. Later in a round, the driver's other locks would have
  // put most accesses in order, and hidden a lock that is missing.
  void open_round(uint32_t number, uint32_t turn) const {
    switch (turn % 4) {
      case 0:
        pipelines_.create(cache_, {.constant = {1, number}});
        break;
      case 1:
        data_of(device_, cache_);
        break;
      case 2:
        check(vkMergePipelineCaches(device_, own_cache_, 1, &cache_), "vkMergePipelineCaches");
        break;
      default:
        const Buffer allocated(device_, Words(1));
    }
  }

  // All threads want the pipeline of that number at about the same time.
  void run_round(uint32_t number) const {
    const Created created = pipelines_.create(cache_, {.constant = {0, number}});
    const Buffer data(device_, Words(kScaleWorkgroupSize, number));
    const Program program = scale_program(device_, data, 10, 2);
    const auto queries = device_.create(vkCreateQueryPool, vkDestroyQueryPool,
                                        {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                         .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                         .queryCount = 1});
    const Buffer copied(device_, Words(2, kUntouched));
    const Commands commands(device_);
    program.bind(commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, created.pipeline);
    vkCmdDispatch(commands, 1, 1, 1);
    // This is one of the driver's own shaders, which the threads share.
    vkCmdResetQueryPool(commands, queries, 0, 1);
    vkCmdCopyQueryPoolResults(commands, queries, 0, 1, copied, 0, 8,
                              VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
    commands.end();
    submit_and_wait(commands, /*held_back=*/number % 2 != 0);
    if (data.read() != Words(kScaleWorkgroupSize, number * 10 + 2) || copied.read()[1] != 0) {
      throw std::logic_error("wrong results");
    }
  }

 private:
  void submit_and_wait(VkCommandBuffer commands, bool held_back) const {
    const Owned<VkSemaphore> go = create_semaphore(device_, VK_SEMAPHORE_TYPE_TIMELINE);
    const Owned<VkFence> fence = device_.create_fence();
    {
      const std::lock_guard lock(queue_mutex_);
      check(submit(device_, {{held_back ? VkSemaphore{go} : nullptr, commands, nullptr}}, fence),
            "vkQueueSubmit2");
    }
    check(signal_timeline(device_, go), "vkSignalSemaphore");
    check(vkWaitForFences(device_, 1, fence.address(), VK_TRUE, kTimeoutNanoseconds), "waiting");
  }

  const Device& device_;
  VkPipelineCache cache_;
  std::mutex& queue_mutex_;
  Pipelines pipelines_{device_};
  Owned<VkPipelineCache> own_cache_ = create_cache(device_);
};

TEST_CASE("eight threads create pipelines, share a cache and submit", "[threads]") {
  constexpr int kThreads = 8;
  const uint32_t count = rounds();
  Host host;
  const Device device(host.instance.chosen_device(), scenario_options());
  const Owned<VkPipelineCache> cache = create_cache(device);
  std::mutex queue_mutex;
  std::barrier<> together(kThreads);
  const auto work = [&](uint32_t thread) {
    // Also when it throws, so that the others do not wait for it.
    const std::shared_ptr<void> leaves(nullptr, [&](void*) { together.arrive_and_drop(); });
    together.arrive_and_wait();
    const Worker worker(device, cache, queue_mutex);
    for (uint32_t number = 0; number < count; ++number) {
      together.arrive_and_wait();
      worker.open_round(number, number + thread);
      together.arrive_and_wait();
      worker.run_round(number);
    }
  };
  std::vector<std::future<void>> threads(kThreads);
  for (uint32_t i = 0; i < kThreads; ++i) threads[i] = std::async(std::launch::async, work, i);
  for (std::future<void>& thread : threads) thread.get();
  const Owned<VkPipelineCache> loaded = create_cache(device, data_of(device, cache));
  CHECK(Pipelines(device).count_hits(loaded, count) == count);
  CHECK(host.log.take().empty());
}

// The allowances are the same for any number of rounds. A sanitizer keeps freed memory for a while,
// and has a malloc of its own which reports no bytes.
template <typename Round>
void check_no_growth(const Round& round) {
  constexpr uint32_t kWarmUpRounds = 20;
  constexpr size_t kHeapAllowance = 64 << 10;
  constexpr size_t kResidentAllowance = 2 << 20;
  for (uint32_t i = 0; i < kWarmUpRounds; ++i) round();
  const Footprint before = measure_footprint();
  for (uint32_t i = rounds(); i > 0; --i) round();
  const Footprint after = measure_footprint();
  WARN(fmt::format(
      "in {} rounds the heap went from {} to {} bytes, and resident memory from {} to {}", rounds(),
      before.heap_bytes, after.heap_bytes, before.resident_bytes, after.resident_bytes));
  CHECK(after.heap_bytes <= before.heap_bytes + kHeapAllowance);
  if (after.heap_bytes != 0)
    CHECK(after.resident_bytes <= before.resident_bytes + kResidentAllowance);
  CHECK(after.descriptors == before.descriptors);
  CHECK(after.mapped_buffers <= before.mapped_buffers);
}

TEST_CASE("rounds on one device do not grow the process", "[growth]") {
  const Host host;
  const Device device(host.instance.chosen_device(), scenario_options());
  check_no_growth([&] { REQUIRE(run_scenario(host, device).empty()); });
}

TEST_CASE("rounds with a new instance each do not grow the process", "[growth]") {
  check_no_growth([] {
    const Host host;
    const Device device(host.instance.chosen_device(), scenario_options());
    REQUIRE(run_scenario(host, device).empty());
  });
}

}  // namespace
}  // namespace scoria::test
