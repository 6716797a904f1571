// The library that the Vulkan loader opens: its three exports, and what this build contains.
#include <vulkan/vk_icd.h>

#include "sim/simulator.h"
#include "vulkan/dispatch.h"
#include "vulkan/vendor.h"

#if SCORIA_WITH_AMD
#include "amd/driver/vendor.h"
#endif
#if SCORIA_WITH_ADRENO
#include "adreno/driver/vendor.h"
#endif

namespace scoria::vk {

std::span<const Vendor* const> vendors() {
  // The null at the end lets the list be empty.
  static constexpr const Vendor* kVendors[] = {
#if SCORIA_WITH_AMD
    &amd::kVendor,
#endif
#if SCORIA_WITH_ADRENO
    &adreno::kVendor,
#endif
    nullptr,
  };
  return {kVendors, std::size(kVendors) - 1};
}

std::unique_ptr<drm::Kernel> open_simulated_gpu(std::string_view name) {
  return sim::open_device(name);
}

}  // namespace scoria::vk

// The loader fixes these names.
// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

[[gnu::visibility("default")]] VKAPI_ATTR VkResult VKAPI_CALL
vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
  // An older loader knows only Vulkan 1.0, and counts on the driver to refuse any later version.
  constexpr uint32_t kInterfaceVersion = 5;
  if (*version < kInterfaceVersion) return VK_ERROR_INCOMPATIBLE_DRIVER;
  *version = kInterfaceVersion;
  return VK_SUCCESS;
}

[[gnu::visibility("default")]] VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL
vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  return scoria::vk::find_instance_function(instance, name);
}

[[gnu::visibility("default")]] VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL
vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char* name) {
  return scoria::vk::find_physical_device_function(instance, name);
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
