#include "vulkan/wsi/surface.h"

#include "vulkan/api.h"
#include "vulkan/instance.h"
#include "vulkan/physical_device.h"

namespace scoria::vk {
namespace {

template <typename T>
VkResult enumerate(std::initializer_list<T> values, uint32_t* count, T* items) {
  OutArray out(count, items);
  for (const T& value : values) {
    if (T* item = out.next()) *item = value;
  }
  return out.result();
}

VkResult query_extent(VkSurfaceKHR surface, VkExtent2D& extent) {
  if (!Surface::is_ours(surface)) return VK_ERROR_SURFACE_LOST_KHR;
  return Surface::from(surface)->query_extent(extent);
}

}  // namespace

VkResult Surface::create_headless(VkInstance handle, const VkAllocationCallbacks* callbacks,
                                  VkSurfaceKHR* surface) {
  Instance& instance = *Instance::from(handle);
  return create_in(
      instance, instance.allocator().child(callbacks, VK_SYSTEM_ALLOCATION_SCOPE_OBJECT), surface);
}

VkResult api::CreateHeadlessSurfaceEXT(VkInstance instance, const VkHeadlessSurfaceCreateInfoEXT*,
                                       const VkAllocationCallbacks* callbacks,
                                       VkSurfaceKHR* surface) {
  return Surface::create_headless(instance, callbacks, surface);
}

void api::DestroySurfaceKHR(VkInstance, VkSurfaceKHR surface, const VkAllocationCallbacks*) {
  Surface::destroy(surface);
}

// Presenting is a copy, which every queue can do.
VkResult api::GetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice, uint32_t, VkSurfaceKHR surface,
                                                 VkBool32* supported) {
  *supported = VK_FALSE;
  if (!Surface::is_ours(surface)) return VK_SUCCESS;
  const Screen* screen = Surface::from(surface)->screen();
  *supported = !screen || screen->is_supported();
  return VK_SUCCESS;
}

VkResult api::GetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice device, VkSurfaceKHR surface,
                                                      VkSurfaceCapabilitiesKHR* capabilities) {
  VkExtent2D extent;
  SCORIA_TRY(query_extent(surface, extent));
  const bool is_free = extent.width == Surface::kAnyExtent.width;
  const uint32_t largest =
      PhysicalDevice::from(device)->description().properties.maxImageDimension2D;
  *capabilities = {
      .minImageCount = 2,
      .maxImageCount = 0,
      .currentExtent = extent,
      .minImageExtent = is_free ? VkExtent2D{1, 1} : extent,
      .maxImageExtent = is_free ? VkExtent2D{largest, largest} : extent,
      .maxImageArrayLayers = 1,
      .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
      .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
      .supportedCompositeAlpha =
          VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR | VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR,
      .supportedUsageFlags = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                             VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                             VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT};
  return VK_SUCCESS;
}

VkResult api::GetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice, VkSurfaceKHR, uint32_t* count,
                                                 VkSurfaceFormatKHR* formats) {
  return enumerate({{VK_FORMAT_B8G8R8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
                    {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR}},
                   count, formats);
}

VkResult api::GetPhysicalDeviceSurfacePresentModesKHR(VkPhysicalDevice, VkSurfaceKHR,
                                                      uint32_t* count, VkPresentModeKHR* modes) {
  return enumerate({VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR}, count, modes);
}

VkResult api::GetPhysicalDevicePresentRectanglesKHR(VkPhysicalDevice, VkSurfaceKHR surface,
                                                    uint32_t* count, VkRect2D* rectangles) {
  VkRect2D whole{};
  SCORIA_TRY(query_extent(surface, whole.extent));
  return enumerate({whole}, count, rectangles);
}

VkResult api::GetDeviceGroupPresentCapabilitiesKHR(VkDevice,
                                                   VkDeviceGroupPresentCapabilitiesKHR* out) {
  *out = {out->sType, out->pNext, {1}, VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR};
  return VK_SUCCESS;
}

VkResult api::GetDeviceGroupSurfacePresentModesKHR(VkDevice, VkSurfaceKHR,
                                                   VkDeviceGroupPresentModeFlagsKHR* modes) {
  *modes = VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR;
  return VK_SUCCESS;
}

}  // namespace scoria::vk
