// Presenting to an X server, which the test run starts for itself.
#include "vulkan/fixture.h"
// After Catch2, as Xlib defines macros such as None.
#include <X11/Xlib-xcb.h>
#include <X11/Xutil.h>
#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

namespace scoria::test {
namespace {

constexpr VkExtent2D kSize = {37, 21};
constexpr uint32_t kColorBits = 0xffffff;

class TestWindow {
 public:
  TestWindow(const Instance& instance, bool through_xcb) : instance_(instance) {
    REQUIRE(display_);
    window_ = XCreateSimpleWindow(display_, DefaultRootWindow(display_), 0, 0, kSize.width,
                                  kSize.height, 0, 0, 0);
    XMapWindow(display_, window_);
    XSync(display_, False);
    const VkXcbSurfaceCreateInfoKHR xcb{VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR, nullptr, 0,
                                        XGetXCBConnection(display_),
                                        static_cast<uint32_t>(window_)};
    const VkXlibSurfaceCreateInfoKHR xlib{VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR, nullptr,
                                          0, display_, window_};
    check(through_xcb ? vkCreateXcbSurfaceKHR(instance, &xcb, nullptr, &surface_)
                      : vkCreateXlibSurfaceKHR(instance, &xlib, nullptr, &surface_),
          "creating a surface");
  }
  TestWindow(const TestWindow&) = delete;
  TestWindow& operator=(const TestWindow&) = delete;
  ~TestWindow() {
    vkDestroySurfaceKHR(instance_, surface_, nullptr);
    XCloseDisplay(display_);
  }

  VkSurfaceKHR surface() const { return surface_; }

  Words read() const {
    XImage* image =
        XGetImage(display_, window_, 0, 0, kSize.width, kSize.height, kColorBits, ZPixmap);
    Words pixels;
    for (int y = 0; y < image->height; ++y) {
      for (int x = 0; x < image->width; ++x) pixels.push_back(XGetPixel(image, x, y));
    }
    XDestroyImage(image);
    return pixels;
  }

  void shrink() const {
    XResizeWindow(display_, window_, 1, 1);
    XSync(display_, False);
  }

  void destroy() const {
    XDestroyWindow(display_, window_);
    XSync(display_, False);
  }

 private:
  const Instance& instance_;
  Display* display_ = XOpenDisplay(nullptr);
  Window window_ = 0;
  VkSurfaceKHR surface_ = VK_NULL_HANDLE;
};

VkResult present(const Device& device, VkSwapchainKHR swapchain, const Words& pixels) {
  const auto images = enumerate<VkImage>([&](uint32_t* count, VkImage* items) {
    vkGetSwapchainImagesKHR(device, swapchain, count, items);
  });
  const auto fence = device.create_fence();
  uint32_t index = 0;
  check(
      vkAcquireNextImageKHR(device, swapchain, kTimeoutNanoseconds, VK_NULL_HANDLE, fence, &index),
      "vkAcquireNextImageKHR");
  check(vkWaitForFences(device, 1, fence.address(), VK_TRUE, kTimeoutNanoseconds), "waiting");

  const Buffer source(device, pixels);
  const VkBufferImageCopy whole{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {kSize.width, kSize.height, 1}};
  const Commands commands(device);
  vkCmdCopyBufferToImage(commands, source, images[index], VK_IMAGE_LAYOUT_GENERAL, 1, &whole);
  commands.run();
  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .swapchainCount = 1,
                              .pSwapchains = &swapchain,
                              .pImageIndices = &index};
  return vkQueuePresentKHR(device.queue(), &info);
}

TEST_CASE("a window shows what is presented, and tells when it changes or goes") {
  const Instance instance(nullptr, nullptr,
                          {VK_KHR_SURFACE_EXTENSION_NAME, VK_KHR_XCB_SURFACE_EXTENSION_NAME,
                           VK_KHR_XLIB_SURFACE_EXTENSION_NAME});
  const Device device(instance.chosen_device(), {.extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME}});
  const TestWindow window(instance, GENERATE(true, false));
  VkBool32 supported = VK_FALSE;
  vkGetPhysicalDeviceSurfaceSupportKHR(device.physical(), 0, window.surface(), &supported);
  CHECK(supported);
  VkSurfaceCapabilitiesKHR capabilities{};
  vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device.physical(), window.surface(), &capabilities);
  const auto swapchain = device.create(vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                                       {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                        .surface = window.surface(),
                                        .minImageCount = capabilities.minImageCount,
                                        .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
                                        .imageExtent = capabilities.currentExtent,
                                        .imageArrayLayers = 1,
                                        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                        .preTransform = capabilities.currentTransform,
                                        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                        .presentMode = VK_PRESENT_MODE_FIFO_KHR});
  Words pixels;
  for (const uint64_t frame : {1, 2, 3}) {
    pixels = random_words(size_t{kSize.width} * kSize.height, frame);
    CHECK(present(device, swapchain, pixels) == VK_SUCCESS);
    for (uint32_t& pixel : pixels) pixel &= kColorBits;
    check_words(window.read(), pixels);
  }
  window.shrink();
  CHECK(present(device, swapchain, pixels) == VK_SUBOPTIMAL_KHR);
  window.destroy();
  CHECK(present(device, swapchain, pixels) == VK_ERROR_SURFACE_LOST_KHR);
}

}  // namespace
}  // namespace scoria::test
