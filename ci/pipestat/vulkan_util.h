// Small conveniences over the Vulkan C API.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <vulkan/vulkan_core.h>

#include "result.h"

namespace scoria::pipestat {

inline void check(VkResult result, const char* call) {
  if (result != VK_SUCCESS) {
    throw Rejection("failed", std::string(call) + " returned " + std::to_string(result));
  }
}

// The count-then-fill idiom; every element starts as a copy of `blank`.
template <typename T, typename Function, typename... Args>
std::vector<T> enumerate(const T& blank, Function function, Args... args) {
  uint32_t count = 0;
  check(function(args..., &count, nullptr), "an enumeration");
  std::vector<T> items(count, blank);
  check(function(args..., &count, items.data()), "an enumeration");
  return items;
}

// Owns one object of a device.
template <typename Handle, auto Destroy>
class Owned {
 public:
  Owned(VkDevice device, Handle handle) : device_(device), handle_(handle) {}
  Owned(Owned&& other) noexcept
      : device_(other.device_), handle_(std::exchange(other.handle_, VK_NULL_HANDLE)) {}
  ~Owned() {
    if (handle_ != VK_NULL_HANDLE) Destroy(device_, handle_, nullptr);
  }

  Handle get() const { return handle_; }

 private:
  VkDevice device_;
  Handle handle_;
};

using OwnedModule = Owned<VkShaderModule, vkDestroyShaderModule>;
using OwnedPipeline = Owned<VkPipeline, vkDestroyPipeline>;
using OwnedPipelineLayout = Owned<VkPipelineLayout, vkDestroyPipelineLayout>;
using OwnedRenderPass = Owned<VkRenderPass, vkDestroyRenderPass>;
using OwnedSetLayout = Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout>;

}  // namespace scoria::pipestat
