// The library as the loader sees it, and the parts of src/vulkan that need no device.
#include <vulkan/vk_icd.h>

#include <array>
#include <cstdlib>
#include <map>

#include "support/catch.h"
#include "support/failing_allocator.h"
#include "util/random.h"
#include "vulkan/entry_guard.h"
#include "vulkan/gpu_selection.h"
#include "vulkan/range_allocator.h"

namespace scoria::vk {
namespace {

using Names = std::vector<std::string_view>;

std::string_view red_gpu(size_t index) { return Names{"red1", "red2", ""}[index]; }
std::string_view blue_gpu(size_t index) { return index == 0 ? "blue1" : ""; }
constexpr Vendor kRed{.default_gpu = "red2", .gpu_name = red_gpu};
constexpr Vendor kBlue{.default_gpu = "blue1", .gpu_name = blue_gpu};
constexpr const Vendor* kVendors[] = {&kRed, &kBlue};

VkResult succeed_or_throw(bool throws) {
  if (throws) throw std::bad_alloc();
  return VK_INCOMPLETE;
}

TEST_CASE("an exception does not cross an entry point") {
  const auto entry = reinterpret_cast<decltype(&succeed_or_throw)>(guarded<&succeed_or_throw>());
  CHECK(entry(false) == VK_INCOMPLETE);
  CHECK(entry(true) == VK_ERROR_OUT_OF_HOST_MEMORY);
}

TEST_CASE("SCORIA_GPU gives GPUs in order, however it is typed") {
  std::string messages;
  CHECK(select_gpus(" Blue1 ,, RED1,\r\n", false, kVendors, messages) == Names{"blue1", "red1"});
  CHECK(select_gpus("red1,DRM,red1,drm", true, kVendors, messages) == Names{"red1", "drm", "red1"});
  CHECK(select_gpus(" ", true, kVendors, messages) == Names{"red2", "blue1"});
  CHECK(select_gpus("", false, kVendors, messages).empty());
  CHECK(messages.empty());

  CHECK(select_gpus("green,red2", true, kVendors, messages) == Names{"red2"});
  CHECK(messages ==
        "scoria: SCORIA_GPU: ignoring unknown GPU 'green'; the names are red1, red2, blue1, drm\n");
  CHECK(select_gpus("red1=2", true, kVendors, messages).empty());
  CHECK_THAT(messages, test::contains("'red1=2'"));
}

TEST_CASE("ranges never overlap, and join again when they are released") {
  constexpr uint64_t kStart = 100;
  constexpr uint64_t kSize = 1000;
  RangeAllocator ranges((Allocator()));
  REQUIRE(ranges.reset(kStart, kSize) == VK_SUCCESS);
  std::map<uint64_t, uint64_t> live;
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    const uint64_t size = 1 + random.below(40);
    uint64_t start = 0;
    if (ranges.allocate(size, start) == VK_SUCCESS) REQUIRE(live.emplace(start, size).second);
    if (live.empty() || random.below(5) < 2) continue;
    const auto victim = std::next(live.begin(), random.below(live.size()));
    ranges.release(victim->first, victim->second);
    live.erase(victim);
  }
  uint64_t end = kStart;
  for (const auto& [start, size] : live) {
    CHECK(start >= end);
    end = start + size;
    ranges.release(start, size);
  }
  CHECK(end <= kStart + kSize);
  CHECK(ranges.is_unused());
  CHECK(ranges.allocate(kSize + 1, end) == VK_ERROR_OUT_OF_DEVICE_MEMORY);
  CHECK(ranges.allocate(kSize, end) == VK_SUCCESS);
}

// An instance and a device, made without the loader.
struct Bare {
  template <typename Function>
  Function find(const char* name) const {
    return reinterpret_cast<Function>(vk_icdGetInstanceProcAddr(instance, name));
  }

  VkResult open(uint32_t version, const char* instance_extension, const char* device_extension,
                const VkAllocationCallbacks* callbacks = nullptr) {
    setenv("SCORIA_GPU", "gfx1030", 1);
    const VkApplicationInfo application{.apiVersion = version};
    const VkInstanceCreateInfo info{.pApplicationInfo = &application,
                                    .enabledExtensionCount = instance_extension ? 1U : 0U,
                                    .ppEnabledExtensionNames = &instance_extension};
    VkResult result = find<PFN_vkCreateInstance>("vkCreateInstance")(&info, callbacks, &instance);
    if (result != VK_SUCCESS) return result;
    uint32_t count = 1;
    find<PFN_vkEnumeratePhysicalDevices>("vkEnumeratePhysicalDevices")(instance, &count, &physical);
    REQUIRE(count == 1);
    const VkDeviceCreateInfo device_info{.enabledExtensionCount = device_extension ? 1U : 0U,
                                         .ppEnabledExtensionNames = &device_extension};
    return find<PFN_vkCreateDevice>("vkCreateDevice")(physical, &device_info, nullptr, &device);
  }

  ~Bare() {
    if (device) find<PFN_vkDestroyDevice>("vkDestroyDevice")(device, nullptr);
    if (instance) find<PFN_vkDestroyInstance>("vkDestroyInstance")(instance, nullptr);
  }

  bool instance_has(const char* name) const { return find<PFN_vkVoidFunction>(name) != nullptr; }
  PFN_vkVoidFunction of_device(const char* name) const {
    return find<PFN_vkGetDeviceProcAddr>("vkGetDeviceProcAddr")(device, name);
  }

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
};

TEST_CASE("a loader must know interface version 5") {
  uint32_t version = 7;
  CHECK(vk_icdNegotiateLoaderICDInterfaceVersion(&version) == VK_SUCCESS);
  CHECK(version == 5);
  version = 4;
  CHECK(vk_icdNegotiateLoaderICDInterfaceVersion(&version) == VK_ERROR_INCOMPATIBLE_DRIVER);
}

#define SCORIA_CALL(bare, name) (bare).find<PFN_##name>(#name)

TEST_CASE("the loader's own surface, of a window system that we lack, is not supported") {
  Bare bare;
  REQUIRE(bare.open(VK_API_VERSION_1_3, "VK_KHR_surface", "VK_KHR_swapchain") == VK_SUCCESS);
  std::array<uint64_t, 32> wayland = {VK_ICD_WSI_PLATFORM_WAYLAND};
  std::fill(wayland.begin() + 1, wayland.end(), UINT64_MAX);
  auto* const surface = reinterpret_cast<VkSurfaceKHR>(wayland.data());
  VkBool32 supported = VK_TRUE;
  CHECK(SCORIA_CALL(bare, vkGetPhysicalDeviceSurfaceSupportKHR)(bare.physical, 0, surface,
                                                                &supported) == VK_SUCCESS);
  CHECK_FALSE(supported);
  VkSurfaceCapabilitiesKHR capabilities;
  CHECK(SCORIA_CALL(bare, vkGetPhysicalDeviceSurfaceCapabilitiesKHR)(
            bare.physical, surface, &capabilities) == VK_ERROR_SURFACE_LOST_KHR);
  const VkSwapchainCreateInfoKHR info{.surface = surface};
  VkSwapchainKHR swapchain = VK_NULL_HANDLE;
  CHECK(SCORIA_CALL(bare, vkCreateSwapchainKHR)(bare.device, &info, nullptr, &swapchain) ==
        VK_ERROR_SURFACE_LOST_KHR);
}

void record_or_throw(VkCommandBuffer /*commands*/) { throw std::bad_alloc(); }

TEST_CASE("an exception in a command is kept for the end of its command buffer") {
  Bare bare;
  REQUIRE(bare.open(VK_API_VERSION_1_3, nullptr, nullptr) == VK_SUCCESS);
  const VkCommandPoolCreateInfo pool{};
  VkCommandBufferAllocateInfo info{.commandBufferCount = 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  SCORIA_CALL(bare, vkCreateCommandPool)(bare.device, &pool, nullptr, &info.commandPool);
  REQUIRE(SCORIA_CALL(bare, vkAllocateCommandBuffers)(bare.device, &info, &commands) == VK_SUCCESS);
  reinterpret_cast<decltype(&record_or_throw)>(guarded<&record_or_throw>())(commands);
  CHECK(SCORIA_CALL(bare, vkEndCommandBuffer)(commands) == VK_ERROR_OUT_OF_HOST_MEMORY);
  SCORIA_CALL(bare, vkDestroyCommandPool)(bare.device, info.commandPool, nullptr);
}

TEST_CASE("entry points follow the API version and the enabled extensions") {
  Bare old;
  CHECK(old.instance_has("vkEnumerateInstanceVersion"));
  CHECK_FALSE(old.instance_has("vkEnumeratePhysicalDevices"));
  REQUIRE(old.open(VK_API_VERSION_1_0, nullptr, "VK_KHR_device_group") == VK_SUCCESS);
  CHECK_FALSE(old.instance_has("vkGetPhysicalDeviceFeatures2"));
  CHECK_FALSE(old.instance_has("vkGetPhysicalDeviceFeatures2KHR"));
  CHECK(old.instance_has("vkWaitSemaphoresKHR"));
  CHECK_FALSE(old.of_device("vkWaitSemaphoresKHR"));
  CHECK_FALSE(old.of_device("vkCmdDispatchBase"));
  CHECK_FALSE(old.of_device("vkSetDebugUtilsObjectNameEXT"));
  CHECK_FALSE(old.of_device("vkCreateDevice"));
  CHECK(old.of_device("vkCmdDraw"));

  Bare recent;
  REQUIRE(recent.open(VK_API_VERSION_1_3, "VK_EXT_debug_utils", nullptr) == VK_SUCCESS);
  CHECK(recent.of_device("vkCmdDispatchBase"));
  CHECK(recent.of_device("vkCmdDispatchBase") == old.of_device("vkCmdDispatchBaseKHR"));
  CHECK(recent.of_device("vkSetDebugUtilsObjectNameEXT"));
  CHECK_FALSE(recent.of_device("vkNoSuchCommand"));
  CHECK(vk_icdGetPhysicalDeviceProcAddr(recent.instance, "vkGetPhysicalDeviceFeatures2"));
  CHECK_FALSE(vk_icdGetPhysicalDeviceProcAddr(recent.instance, "vkCmdDispatch"));

  CHECK(Bare().open(0, "VK_KHR_device_group", nullptr) == VK_ERROR_EXTENSION_NOT_PRESENT);
  CHECK(Bare().open(0, nullptr, "VK_EXT_debug_utils") == VK_ERROR_EXTENSION_NOT_PRESENT);
}

TEST_CASE("an instance and a device survive the failure of each allocation") {
  for (size_t failing = 0;; ++failing) {
    test::FailingAllocator allocator(failing);
    const VkResult result =
        Bare().open(VK_API_VERSION_1_2, nullptr, nullptr, allocator.callbacks());
    REQUIRE(allocator.live() == 0);
    REQUIRE(result == (allocator.has_failed() ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_SUCCESS));
    if (result == VK_SUCCESS) {
      CHECK(failing > 5);
      break;
    }
  }
}

}  // namespace
}  // namespace scoria::vk
