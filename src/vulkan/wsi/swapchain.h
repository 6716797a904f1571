#pragma once

#include "vulkan/object.h"

namespace scoria::vk {

class Queue;
class Surface;

// A present copies the image to host memory, waits for that and hands the pixels to the screen. So
// an image is free again as soon as the present returns, and no thread is needed.
class Swapchain : public DeviceObject<Swapchain, VkSwapchainKHR> {
 public:
  using DeviceObject::DeviceObject;
  ~Swapchain();

  VkResult init(const VkSwapchainCreateInfoKHR& info);

  VkResult get_images(uint32_t* count, VkImage* images) const;
  VkDeviceMemory memory_of(uint32_t index) const { return slots_[index].memory; }
  VkResult acquire(uint64_t timeout, VkSemaphore semaphore, VkFence fence, uint32_t& index);
  // After all that the queue was given before. The image stays acquired.
  VkResult present(Queue& queue, uint32_t index);
  void release(uint32_t index) { slots_[index].is_acquired = false; }

 private:
  struct Slot {
    VkImage image = VK_NULL_HANDLE;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    bool is_acquired = false;
  };

  VkResult allocate(VkMemoryRequirements requirements, VkMemoryPropertyFlags properties,
                    VkDeviceMemory& memory) const;
  VkResult create_image(const VkSwapchainCreateInfoKHR& info, Slot& slot) const;
  VkResult create_pixels();
  VkResult read_back(Queue& queue, VkImage image) const;
  size_t picture_bytes() const;

  const Surface* surface_ = nullptr;
  VkExtent2D extent_ = {};
  HostVec<Slot> slots_{allocator()};
  size_t next_ = 0;
  bool is_retired_ = false;
  VkBuffer pixels_ = VK_NULL_HANDLE;
  VkDeviceMemory pixel_memory_ = VK_NULL_HANDLE;
};

}  // namespace scoria::vk
