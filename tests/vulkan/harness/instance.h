// A Vulkan instance, through the loader. The harness throws std::runtime_error when a call fails.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

namespace scoria::test {

void check(VkResult result, const char* what);

// The two-call idiom: `query` takes a pointer to a count and a pointer to items.
template <typename Item, typename Query>
std::vector<Item> enumerate(const Query& query, const Item& blank = {}) {
  uint32_t count = 0;
  query(&count, nullptr);
  std::vector<Item> items(count, blank);
  query(&count, items.data());
  return items;
}

// The errors that the driver and the layers send through VK_EXT_debug_utils.
class MessageLog {
 public:
  void add(std::string message);
  std::vector<std::string> take();

 private:
  std::mutex mutex_;
  std::vector<std::string> messages_;
};

class Instance {
 public:
  // Without a log, drivers report errors on standard error.
  explicit Instance(MessageLog* log = nullptr, const VkAllocationCallbacks* allocator = nullptr,
                    std::vector<const char*> extensions = {});
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  operator VkInstance() const { return handle_; }
  std::vector<VkPhysicalDevice> physical_devices() const;
  // The one that SCORIA_TEST_DEVICE gives the index of, or else the first.
  VkPhysicalDevice chosen_device() const;

 private:
  const VkAllocationCallbacks* allocator_;
  VkInstance handle_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

// The index that an environment variable holds, which must be below `count`.
uint32_t index_from_environment(const char* variable, size_t count, uint32_t if_unset);

}  // namespace scoria::test
