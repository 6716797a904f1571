// Each allocation and each ioctl of a scenario fails in turn. The call must give the right error,
// leak nothing, and leave the device usable or cleanly lost.
#include <algorithm>
#include <csignal>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>

#include "support/failing_allocator.h"
#include "util/text.h"
#include "vulkan/faults/process.h"
#include "vulkan/faults/scenario.h"
#include "vulkan/fixture.h"

namespace scoria::test {
namespace {

using Results = std::set<VkResult>;

constexpr VkResult kFine = VK_SUCCESS;
constexpr VkResult kNoHostMemory = VK_ERROR_OUT_OF_HOST_MEMORY;
constexpr VkResult kNoDeviceMemory = VK_ERROR_OUT_OF_DEVICE_MEMORY;
constexpr VkResult kNoMapping = VK_ERROR_MEMORY_MAP_FAILED;
constexpr VkResult kNoDevice = VK_ERROR_INITIALIZATION_FAILED;
constexpr VkResult kLost = VK_ERROR_DEVICE_LOST;
constexpr uint32_t kAmd = 0x1002;
constexpr const char* kInjected = "fails as SCORIA_SIM asks";

bool has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

// For the files that are opened from now on. With `stats`, a file says what was left open in it.
void inject(const std::string& failures) {
  setenv("SCORIA_SIM", ("stats," + failures).c_str(), /*overwrite=*/1);
}

struct Faults {
  Faults() {
    inject("");
    host.emplace();
    physical = host->instance.chosen_device();
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(physical, &properties);
    is_amd = properties.vendorID == kAmd;
    submit_call = is_amd ? "AMDGPU_CS" : "MSM_GEM_SUBMIT";
  }
  ~Faults() { inject(""); }

  // Runs the scenario on a new device, and checks what became of that. Returns the first error,
  // or the loss of the device if that followed.
  VkResult run(const VkAllocationCallbacks* allocator = nullptr) {
    std::optional<Device> device;
    try {
      device.emplace(physical, scenario_options(allocator));
    } catch (const std::runtime_error& error) {
      host->log.take();  // The loader says that it failed.
      return result_in(error);
    }
    const std::vector<VkResult> errors = run_scenario(*host, *device);
    if (vkDeviceWaitIdle(*device) == kLost) {
      check_cleanly_lost(*device);
      return kLost;
    }
    CHECK(host->log.take().empty());
    if (errors.empty()) return kFine;
    CHECK(errors.size() == 1);
    CHECK(run_scenario(*host, *device).empty());
    return errors[0];
  }

  void check_cleanly_lost(const Device& device) {
    CHECK(vkQueueWaitIdle(device.queue()) == kLost);
    CHECK(submit(device, {{nullptr, nullptr, nullptr}}) == kLost);
    const std::vector<std::string> messages = host->log.take();
    REQUIRE(messages.size() == 1);
    CHECK_THAT(messages[0], contains("device lost"));
    loss_message = messages[0];
  }

  void check_a_new_device_works() const {
    inject("");
    const Device device(physical);
    const Buffer data(device, Words(kScaleWorkgroupSize, 4));
    scale_program(device, data, 10, 2).run(1);
    check_words(data.read(), Words(kScaleWorkgroupSize, 42));
  }

  // Calls `attempt` with ever later numbers, until it returns nothing because there is no such
  // call to fail. Returns the results that came up.
  using Attempt = std::function<std::optional<VkResult>(size_t number, CapturedErrors& output)>;
  Results walk(const Attempt& attempt, bool closes_handles = true) {
    const Footprint before = measure_footprint();
    Results results;
    for (size_t number = 0;; ++number) {
      CAPTURE(number);
      CapturedErrors output;
      const std::optional<VkResult> result = attempt(number, output);
      if (!result) break;
      results.insert(*result);
      if (closes_handles) CHECK_THAT(output.text(), !contains("left open"));
      CHECK_THAT(output.text(), !contains(" check: "));
      if (*result == kLost) {
        check_a_new_device_works();
      } else {
        CHECK_THAT(output.text(), !contains("refused"));
      }
    }
    const Footprint after = measure_footprint();
    CHECK(after.descriptors == before.descriptors);
    CHECK(after.mapped_buffers == 0);
    return results;
  }

  // The first argument of `pattern` is the number of a call, and the second the next.
  Results walk_calls(const std::string& pattern, bool closes_handles = true) {
    INFO(pattern);
    const auto attempt = [&](size_t number, CapturedErrors& output) {
      inject(fmt::format(fmt::runtime(pattern), number + 1, number + 2));
      const VkResult result = run();
      return has(output.text(), kInjected) ? std::optional(result) : std::nullopt;
    };
    return walk(attempt, closes_handles);
  }

  // How often the driver polls depends on its threads' timing. So the numbers of the later calls
  // vary, and one walk may step over a call.
  void check_walk(const std::string& pattern, const Results& expected, bool closes_handles = true) {
    constexpr unsigned kMostWalks = 20;
    Results seen;
    for (unsigned walks = 0; walks < kMostWalks && !std::ranges::includes(seen, expected); ++walks)
      seen.merge(walk_calls(pattern, closes_handles));
    CAPTURE(pattern);
    CHECK(seen == expected);
  }

  std::optional<Host> host;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  bool is_amd = false;
  std::string submit_call;
  std::string loss_message;
};

TEST_CASE_METHOD(Faults, "each allocation through the callbacks fails in turn", "[allocations]") {
  const bool with_disk = GENERATE(false, true);
  std::string folder = std::filesystem::temp_directory_path() / "scoria-faults-XXXXXX";
  REQUIRE(mkdtemp(folder.data()));
  setenv("SCORIA_CACHE_DIR", (folder + "/cache").c_str(), /*overwrite=*/1);
  setenv("SCORIA_CACHE_SIZE", with_disk ? "64M" : "0", /*overwrite=*/1);
  const auto attempt = [&](size_t number, CapturedErrors& /*output*/) {
    std::filesystem::remove_all(folder + "/cache");
    FailingAllocator allocator(number);
    const VkResult result = run(allocator.callbacks());
    CHECK(allocator.live() == 0);
    return allocator.has_failed() ? std::optional(result) : std::nullopt;
  };
  // The disk cache does without.
  CHECK(walk(attempt) == (with_disk ? Results{kFine, kNoHostMemory} : Results{kNoHostMemory}));
  setenv("SCORIA_CACHE_SIZE", "0", /*overwrite=*/1);
  std::filesystem::remove_all(folder);
}

// The simulated kernel lives there too, so its errors are among these.
TEST_CASE_METHOD(Faults, "each allocation from the C++ heap fails in turn", "[heap]") {
  const auto attempt = [&](size_t number, CapturedErrors& /*output*/) {
    const FailingHeap heap(number);
    const VkResult result = run();
    return heap.has_failed() ? std::optional(result) : std::nullopt;
  };
  Results results = walk(attempt);
  CHECK(results.erase(kNoHostMemory) == 1);
  for (const VkResult possible : {kFine, kNoDeviceMemory, kLost}) results.erase(possible);
  CHECK(results.empty());
}

// What the kernel's source can return for a call, apart from EINTR, EAGAIN and an unplugged GPU's
// ENODEV, and all that comes of it as the scenario's calls get it one by one.
struct Row {
  std::string_view call;
  std::vector<std::string_view> errors;
  Results results;
};

const Row kRows[] = {
    {"mmap", {"ENOMEM", "EINVAL", "EACCES"}, {kNoHostMemory, kNoMapping}},
    {"GEM_CLOSE", {"EINVAL"}, {kFine}},
    {"SYNCOBJ_CREATE", {"ENOMEM", "EINVAL"}, {kNoHostMemory}},
    {"SYNCOBJ_DESTROY", {"EINVAL"}, {kFine}},
    {"SYNCOBJ_TIMELINE_WAIT", {"ENOMEM"}, {kFine, kNoHostMemory}},
    {"SYNCOBJ_TIMELINE_WAIT", {"EINVAL", "ENOENT", "EFAULT"}, {kLost}},
    {"SYNCOBJ_TIMELINE_SIGNAL", {"ENOMEM"}, {kNoHostMemory}},
    {"SYNCOBJ_TIMELINE_SIGNAL", {"EINVAL", "ENOENT", "EFAULT"}, {kLost}},
    {"SYNCOBJ_QUERY", {"ENOMEM"}, {kNoHostMemory}},
    {"SYNCOBJ_QUERY", {"EINVAL", "ENOENT", "EFAULT"}, {kLost}},
    {"AMDGPU_CTX", {"ENOMEM"}, {kFine, kNoHostMemory, kLost}},
    {"AMDGPU_CTX", {"EINVAL", "EACCES"}, {kFine, kNoDevice, kLost}},
    {"AMDGPU_GEM_CREATE", {"ENOMEM", "EINVAL"}, {kNoDeviceMemory}},
    {"AMDGPU_GEM_VA", {"ENOMEM", "EINVAL", "ENOENT"}, {kFine, kNoDeviceMemory}},
    {"AMDGPU_GEM_MMAP", {"ENOENT", "EPERM"}, {kNoHostMemory, kNoMapping}},
    {"AMDGPU_CS", {"ENOMEM"}, {kFine}},
    {"AMDGPU_CS",
     {"ECANCELED", "EHWPOISON", "EBUSY", "EINVAL", "ENOENT", "EFAULT", "ETIME"},
     {kLost}},
    {"MSM_GET_PARAM", {"ENOMEM"}, {kNoHostMemory, kLost}},
    {"MSM_GET_PARAM", {"EINVAL", "ENXIO"}, {kNoDevice, kLost}},
    {"MSM_SUBMITQUEUE_NEW", {"ENOMEM"}, {kNoHostMemory}},
    {"MSM_SUBMITQUEUE_NEW", {"EINVAL"}, {kNoDevice}},
    {"MSM_SUBMITQUEUE_CLOSE", {"ENOENT"}, {kFine}},
    {"MSM_GEM_NEW", {"ENOMEM", "EINVAL"}, {kNoDeviceMemory}},
    {"MSM_GEM_INFO",
     {"ENOMEM", "ENOSPC", "EBUSY", "EINVAL", "ENOENT", "EOPNOTSUPP"},
     {kFine, kNoHostMemory, kNoDeviceMemory, kNoMapping}},
    {"MSM_WAIT_FENCE", {"ETIMEDOUT", "EINVAL", "ENOENT"}, {kFine}},
    {"MSM_GEM_SUBMIT", {"ENOMEM"}, {kFine}},
    {"MSM_GEM_SUBMIT", {"EPIPE", "ENXIO", "EALREADY", "EINVAL", "ENOENT", "EFAULT"}, {kLost}},
};

TEST_CASE_METHOD(Faults, "each ioctl fails in turn with each of its errors", "[ioctls]") {
  for (const Row& row : kRows) {
    if (row.call.starts_with(is_amd ? "MSM" : "AMDGPU")) continue;
    const bool closes_handles = row.call != "GEM_CLOSE" && row.call != "SYNCOBJ_DESTROY";
    for (const std::string_view error : row.errors) {
      check_walk(fmt::format("fail={}:{}:{{0}}", row.call, error), row.results, closes_handles);
    }
  }
}

TEST_CASE_METHOD(Faults, "an ioctl that is interrupted is made again", "[ioctls]") {
  std::set<std::string_view> calls;
  for (const Row& row : kRows) {
    if (!row.call.starts_with(is_amd ? "MSM" : "AMDGPU")) calls.insert(row.call);
  }
  calls.erase("mmap");
  for (const std::string_view call : calls) {
    const std::string pattern = fmt::format("fail={0}:EINTR:{{0}},fail={0}:EAGAIN:{{1}}", call);
    check_walk(pattern, {kFine});
  }
}

TEST_CASE_METHOD(Faults, "a GPU may be unplugged at any time", "[ioctls]") {
  Results results = walk_calls("fail=all:ENODEV:{0}-", /*closes_handles=*/false);
  CHECK(results.erase(kLost) == 1);
  CHECK_THAT(loss_message, contains("No such device"));
  // Before there is a device, or while it is destroyed.
  for (const VkResult possible : {kNoDevice, kNoHostMemory, kNoDeviceMemory, kFine}) {
    results.erase(possible);
  }
  CHECK(results.empty());
}

TEST_CASE_METHOD(Faults, "a GPU that does not answer is skipped with the reason", "[ioctls]") {
  size_t skipped = 0;
  for (size_t number = 1;; ++number) {
    CAPTURE(number);
    inject(fmt::format("fail=all:ENXIO:{}-", number));
    CapturedErrors output;
    const Instance instance;
    uint32_t count = 0;
    vkEnumeratePhysicalDevices(instance, &count, nullptr);
    if (count == 1) break;
    CHECK_THAT(output.text(), contains("skipping") && contains("No such device or address"));
    ++skipped;
  }
  CHECK(skipped >= 7);
}

// More refusals in a row than the driver has patience for, and no more than that.
constexpr int kRefusals = 101;

TEST_CASE_METHOD(Faults, "a submit for which the kernel has no memory changes nothing",
                 "[ioctls]") {
  inject(fmt::format("fail={}:ENOMEM:2-{}", submit_call, 1 + kRefusals));
  const CapturedErrors output;
  CHECK(run() == kNoHostMemory);
}

TEST_CASE_METHOD(Faults, "lack of memory that cannot be reported loses the device", "[ioctls]") {
  inject(fmt::format("fail={}:ENOMEM:3-", submit_call));  // That one was held back.
  const CapturedErrors output;
  CHECK(run() == kLost);
  CHECK_THAT(loss_message, contains("take a submission: Cannot allocate memory"));
  inject("fail=SYNCOBJ_TIMELINE_WAIT:ENOMEM");
  const Device device(physical, scenario_options());
  REQUIRE(submit(device, {{nullptr, nullptr, nullptr}}) == kFine);
  CHECK(vkQueueWaitIdle(device.queue()) == kLost);
}

TEST_CASE_METHOD(Faults, "the driver's threads leave signals to the application", "[threads]") {
  const CapturedErrors output;
  const size_t before = count_other_threads_taking(SIGUSR1);
  const Device device(physical, scenario_options());
  const Owned<VkSemaphore> go = create_semaphore(device, VK_SEMAPHORE_TYPE_TIMELINE);
  REQUIRE(submit(device, {{go, nullptr, nullptr}}) == kFine);
  REQUIRE(signal_timeline(device, go) == kFine);
  REQUIRE(vkQueueWaitIdle(device.queue()) == kFine);
  CHECK(count_other_threads_taking(SIGUSR1) == before);
}

}  // namespace
}  // namespace scoria::test
