// Windows of X11. A picture goes to the server in PutImage requests, which every server takes.
#include <X11/Xlib-xcb.h>
#include <xcb/xcb.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "vulkan/api.h"
#include "vulkan/wsi/surface.h"

namespace scoria::vk {
namespace {

constexpr size_t kPixelBytes = 4;

struct FreeReply {
  void operator()(void* reply) const { std::free(reply); }
};

// Null if the request failed. The error is taken here, as it is not the application's.
template <typename Reply, typename Cookie>
std::unique_ptr<Reply, FreeReply> wait_for(Reply* (*get)(xcb_connection_t*, Cookie,
                                                         xcb_generic_error_t**),
                                           xcb_connection_t* connection, Cookie cookie) {
  xcb_generic_error_t* error = nullptr;
  std::unique_ptr<Reply, FreeReply> reply(get(connection, cookie, &error));
  std::free(error);
  return reply;
}

// Whether the visual's pixels are B8G8R8A8.
bool is_supported_visual(xcb_connection_t* connection, xcb_visualid_t id) {
  const xcb_setup_t* setup = xcb_get_setup(connection);
  if (!setup || setup->image_byte_order != XCB_IMAGE_ORDER_LSB_FIRST) return false;
  for (auto screen = xcb_setup_roots_iterator(setup); screen.rem; xcb_screen_next(&screen)) {
    for (auto depth = xcb_screen_allowed_depths_iterator(screen.data); depth.rem;
         xcb_depth_next(&depth)) {
      for (const xcb_visualtype_t& visual :
           std::span(xcb_depth_visuals(depth.data), depth.data->visuals_len)) {
        if (visual.visual_id != id) continue;
        return visual.red_mask == 0xff0000 && visual.green_mask == 0xff00 &&
               visual.blue_mask == 0xff;
      }
    }
  }
  return false;
}

class X11Screen final : public Screen {
 public:
  X11Screen(xcb_connection_t* connection, xcb_window_t window)
      : connection_(connection), window_(window) {}

  bool is_supported() const override {
    const auto attributes = wait_for(xcb_get_window_attributes_reply, connection_,
                                     xcb_get_window_attributes(connection_, window_));
    return attributes && is_supported_visual(connection_, attributes->visual);
  }

  VkResult query_extent(VkExtent2D& extent) const override {
    const auto geometry = query_geometry();
    if (!geometry) return VK_ERROR_SURFACE_LOST_KHR;
    extent = {geometry->width, geometry->height};
    return VK_SUCCESS;
  }

  VkResult show(std::span<const std::byte> pixels, VkExtent2D extent) const override {
    const auto geometry = query_geometry();
    if (!geometry) return VK_ERROR_SURFACE_LOST_KHR;
    const xcb_gcontext_t context = xcb_generate_id(connection_);
    forget(xcb_create_gc_checked(connection_, context, window_, 0, nullptr));

    const size_t row_bytes = extent.width * kPixelBytes;
    // A large request has one more word in its header.
    const size_t room = (xcb_get_maximum_request_length(connection_) - 1) * sizeof(uint32_t) -
                        sizeof(xcb_put_image_request_t);
    const size_t most_rows = std::max<size_t>(room / row_bytes, 1);
    for (size_t y = 0; y < extent.height; y += most_rows) {
      const size_t rows = std::min(most_rows, extent.height - y);
      forget(xcb_put_image_checked(connection_, XCB_IMAGE_FORMAT_Z_PIXMAP, window_, context,
                                   extent.width, rows, 0, static_cast<int16_t>(y), 0,
                                   geometry->depth, rows * row_bytes,
                                   reinterpret_cast<const uint8_t*>(&pixels[y * row_bytes])));
    }
    forget(xcb_free_gc_checked(connection_, context));
    return xcb_flush(connection_) > 0 ? VK_SUCCESS : VK_ERROR_SURFACE_LOST_KHR;
  }

 private:
  std::unique_ptr<xcb_get_geometry_reply_t, FreeReply> query_geometry() const {
    return wait_for(xcb_get_geometry_reply, connection_, xcb_get_geometry(connection_, window_));
  }

  // The next present finds a window that has gone, so its errors stay out of the event queue.
  void forget(xcb_void_cookie_t request) const { xcb_discard_reply(connection_, request.sequence); }

  xcb_connection_t* connection_;
  xcb_window_t window_;
};

}  // namespace

VkResult api::CreateXcbSurfaceKHR(VkInstance instance, const VkXcbSurfaceCreateInfoKHR* info,
                                  const VkAllocationCallbacks* callbacks, VkSurfaceKHR* surface) {
  return Surface::create<X11Screen>(instance, callbacks, surface, info->connection, info->window);
}

VkResult api::CreateXlibSurfaceKHR(VkInstance instance, const VkXlibSurfaceCreateInfoKHR* info,
                                   const VkAllocationCallbacks* callbacks, VkSurfaceKHR* surface) {
  return Surface::create<X11Screen>(instance, callbacks, surface, XGetXCBConnection(info->dpy),
                                    static_cast<xcb_window_t>(info->window));
}

VkBool32 api::GetPhysicalDeviceXcbPresentationSupportKHR(VkPhysicalDevice, uint32_t,
                                                         xcb_connection_t* connection,
                                                         xcb_visualid_t visual) {
  return is_supported_visual(connection, visual);
}

VkBool32 api::GetPhysicalDeviceXlibPresentationSupportKHR(VkPhysicalDevice, uint32_t,
                                                          Display* display, VisualID visual) {
  return is_supported_visual(XGetXCBConnection(display), static_cast<xcb_visualid_t>(visual));
}

}  // namespace scoria::vk
