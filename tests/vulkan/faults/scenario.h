// A little of all that an application does, for the tests that make something fail under it.
#pragma once

#include <vector>

#include "vulkan/harness/device.h"

namespace scoria::test {

// An instance with a headless surface.
class Host {
 public:
  Host();
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() { vkDestroySurfaceKHR(instance, surface, nullptr); }

  MessageLog log;
  Instance instance;
  VkSurfaceKHR surface = VK_NULL_HANDLE;
};

DeviceOptions scenario_options(const VkAllocationCallbacks* allocator = nullptr);

// The error of a call that made the harness throw.
VkResult result_in(const std::exception& error);

// Returns the errors that calls gave. A call that promises to change nothing when memory runs out
// is made once more, and any other error ends the run. Wrong results throw std::logic_error.
std::vector<VkResult> run_scenario(const Host& host, const Device& device);

Owned<VkSemaphore> create_semaphore(const Device& device, VkSemaphoreType type);

// Waits for one semaphore and signals another, either of which may be null. Timelines are at 1.
struct Step {
  Step(VkSemaphore wait, VkCommandBuffer commands, VkSemaphore signal);
  VkSubmitInfo2 info() const;

  VkSemaphoreSubmitInfo wait;
  VkCommandBufferSubmitInfo commands;
  VkSemaphoreSubmitInfo signal;
};

VkResult submit(const Device& device, const std::vector<Step>& steps, VkFence fence = {});
VkResult signal_timeline(const Device& device, VkSemaphore timeline);

}  // namespace scoria::test
