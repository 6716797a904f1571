#include "vulkan/harness/instance.h"

#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "util/text.h"

namespace scoria::test {
namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL log_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                           VkDebugUtilsMessageTypeFlagsEXT types,
                                           const VkDebugUtilsMessengerCallbackDataEXT* data,
                                           void* log) {
  // The loader warns about things that are no fault of the program or the driver.
  if (severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT ||
      (types & VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT)) {
    static_cast<MessageLog*>(log)->add(data->pMessage);
  }
  return VK_FALSE;
}

}  // namespace

void check(VkResult result, const char* what) {
  if (result == VK_SUCCESS) return;
  throw std::runtime_error(fmt::format("{}: VkResult {}", what, static_cast<int>(result)));
}

uint32_t index_from_environment(const char* variable, size_t count, uint32_t if_unset) {
  const char* text = std::getenv(variable);
  if (!text || trim(text).empty()) return if_unset;
  const std::optional<uint64_t> index = parse_unsigned(trim(text));
  if (!index || *index >= count) {
    throw std::runtime_error(
        fmt::format("{}={}: expected an index below {}", variable, text, count));
  }
  return static_cast<uint32_t>(*index);
}

void MessageLog::add(std::string message) {
  const std::lock_guard lock(mutex_);
  messages_.push_back(std::move(message));
}

std::vector<std::string> MessageLog::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(messages_, {});
}

Instance::Instance(MessageLog* log, const VkAllocationCallbacks* allocator,
                   std::vector<const char*> extensions)
    : allocator_(allocator) {
  // Also when run by hand, a test must compile its shaders and leave the user's cache alone.
  [[maybe_unused]] static const int once =
      setenv("SCORIA_CACHE_SIZE", "0", /*overwrite=*/!secure_getenv("SCORIA_TEST_KEEP_INPUTS"));
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
  check(vkCreateInstance(&info, allocator_, &handle_), "vkCreateInstance");
  if (!log) return;

  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                     VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = log_message,
      .pUserData = log};
  const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(handle_, "vkCreateDebugUtilsMessengerEXT"));
  check(create(handle_, &messenger, allocator_, &messenger_), "vkCreateDebugUtilsMessengerEXT");
}

Instance::~Instance() {
  if (messenger_) {
    const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(handle_, "vkDestroyDebugUtilsMessengerEXT"));
    destroy(handle_, messenger_, allocator_);
  }
  vkDestroyInstance(handle_, allocator_);
}

std::vector<VkPhysicalDevice> Instance::physical_devices() const {
  auto devices = enumerate<VkPhysicalDevice>([&](uint32_t* count, VkPhysicalDevice* items) {
    check(vkEnumeratePhysicalDevices(handle_, count, items), "vkEnumeratePhysicalDevices");
  });
  if (devices.empty()) throw std::runtime_error("the Vulkan loader found no device");
  return devices;
}

VkPhysicalDevice Instance::chosen_device() const {
  const std::vector<VkPhysicalDevice> devices = physical_devices();
  return devices[index_from_environment("SCORIA_TEST_DEVICE", devices.size(), 0)];
}

}  // namespace scoria::test

// Drivers and layers stay loaded, or all that their globals point to would count as a leak.
#ifdef __clang__
#if __has_feature(address_sanitizer)
extern "C" [[gnu::visibility("default")]] int dlclose(void* /*library*/) { return 0; }
#endif
#endif
