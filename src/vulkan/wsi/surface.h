#pragma once

#include <cstddef>
#include <span>

#include "vulkan/object.h"

namespace scoria::vk {

class Instance;

// Where a surface's pictures go. Both calls may return VK_ERROR_SURFACE_LOST_KHR.
class Screen {
 public:
  virtual ~Screen() = default;

  virtual bool is_supported() const = 0;
  virtual VkResult query_extent(VkExtent2D& extent) const = 0;
  // Takes rows of B8G8R8A8 without gaps.
  virtual VkResult show(std::span<const std::byte> pixels, VkExtent2D extent) const = 0;
};

class Surface : public TypedObject<Surface, VkSurfaceKHR> {
 public:
  // The extent of a headless surface, which takes whatever the swapchain has.
  static constexpr VkExtent2D kAnyExtent = {UINT32_MAX, UINT32_MAX};

  Surface(Instance& /*instance*/, const Allocator& allocator) : TypedObject(allocator) {}

  template <typename ScreenType, typename... Args>
  static VkResult create(VkInstance instance, const VkAllocationCallbacks* callbacks,
                         VkSurfaceKHR* handle, const Args&... arguments) {
    SCORIA_TRY(create_headless(instance, callbacks, handle));
    Surface& surface = *from(*handle);
    surface.screen_ = surface.allocator().make<ScreenType>(arguments...);
    if (surface.screen_) return VK_SUCCESS;
    destroy(std::exchange(*handle, VK_NULL_HANDLE));
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  }
  static VkResult create_headless(VkInstance handle, const VkAllocationCallbacks* callbacks,
                                  VkSurfaceKHR* surface);
  static VkResult init() { return VK_SUCCESS; }

  // For a window system that only another driver knows, the loader passes an object of its own,
  // which starts with the number of the platform, or none.
  static bool is_ours(VkSurfaceKHR handle) { return handle && valid_loader_magic_value(handle); }

  // Null for a headless surface.
  const Screen* screen() const { return screen_ ? &*screen_ : nullptr; }
  VkResult query_extent(VkExtent2D& extent) const {
    extent = kAnyExtent;
    return screen_ ? screen_->query_extent(extent) : VK_SUCCESS;
  }

 private:
  Owned<Screen> screen_;
};

}  // namespace scoria::vk
