#include "vulkan/wsi/swapchain.h"

#include "vulkan/api.h"
#include "vulkan/buffer.h"
#include "vulkan/command_buffer.h"
#include "vulkan/device.h"
#include "vulkan/device_memory.h"
#include "vulkan/fence.h"
#include "vulkan/image.h"
#include "vulkan/queue.h"
#include "vulkan/semaphore.h"
#include "vulkan/wsi/surface.h"

namespace scoria::vk {
namespace {

constexpr size_t kPixelBytes = 4;

VkResult wait_in(Queue& queue, std::span<const VkSemaphore> semaphores) {
  if (semaphores.empty()) return VK_SUCCESS;
  HostVec<VkSemaphoreSubmitInfo> waits(queue.allocator().temporary());
  for (VkSemaphore semaphore : semaphores) SCORIA_TRY(waits.push_back({.semaphore = semaphore}));
  const VkSubmitInfo2 submit{.waitSemaphoreInfoCount = static_cast<uint32_t>(waits.size()),
                             .pWaitSemaphoreInfos = waits.data()};
  return queue.submit({&submit, 1}, VK_NULL_HANDLE);
}

// If only the fence fails, the semaphore is as good as unsignaled: a wait is for its next signal.
VkResult signal_now(VkSemaphore semaphore, VkFence fence) {
  if (Semaphore* signaled = Semaphore::from(semaphore)) {
    SCORIA_TRY(signaled->timeline().signal(signaled->take_point_to_signal(0).value));
  }
  return fence ? Fence::from(fence)->signal() : VK_SUCCESS;
}

}  // namespace

Swapchain::~Swapchain() {
  for (const Slot& slot : slots_) {
    Image::destroy(slot.image);
    DeviceMemory::destroy(slot.memory);
  }
  Buffer::destroy(pixels_);
  DeviceMemory::destroy(pixel_memory_);
}

VkResult Swapchain::init(const VkSwapchainCreateInfoKHR& info) {
  if (Swapchain* old = from(info.oldSwapchain)) old->is_retired_ = true;
  if (!Surface::is_ours(info.surface)) return VK_ERROR_SURFACE_LOST_KHR;
  surface_ = Surface::from(info.surface);
  extent_ = info.imageExtent;
  if (format_info(info.imageFormat).block_bytes != kPixelBytes) {
    device().report_error(VK_OBJECT_TYPE_DEVICE, device(),
                          "vkCreateSwapchainKHR: the format is not one of the surface's");
    return VK_ERROR_INITIALIZATION_FAILED;
  }
  for (uint32_t i = 0; i < info.minImageCount; ++i) {
    SCORIA_TRY(slots_.push_back({}));
    SCORIA_TRY(create_image(info, slots_.back()));
  }
  return surface_->screen() ? create_pixels() : VK_SUCCESS;
}

// It does without a host cache if no type has one.
VkResult Swapchain::allocate(VkMemoryRequirements requirements, VkMemoryPropertyFlags properties,
                             VkDeviceMemory& memory) const {
  const VkPhysicalDeviceMemoryProperties& types = device().description().memory;
  for (const VkMemoryPropertyFlags wanted :
       {properties, properties & ~VK_MEMORY_PROPERTY_HOST_CACHED_BIT}) {
    for (uint32_t i = 0; i < types.memoryTypeCount; ++i) {
      if ((types.memoryTypes[i].propertyFlags & wanted) != wanted) continue;
      return DeviceMemory::create_in(
          device(), allocator(), &memory,
          VkMemoryAllocateInfo{.allocationSize = requirements.size, .memoryTypeIndex = i});
    }
  }
  return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

VkResult Swapchain::create_image(const VkSwapchainCreateInfoKHR& info, Slot& slot) const {
  const VkImageCreateInfo image{.imageType = VK_IMAGE_TYPE_2D,
                                .format = info.imageFormat,
                                .extent = {extent_.width, extent_.height, 1},
                                .mipLevels = 1,
                                .arrayLayers = info.imageArrayLayers,
                                .samples = VK_SAMPLE_COUNT_1_BIT,
                                .tiling = VK_IMAGE_TILING_OPTIMAL,
                                .usage = info.imageUsage};
  SCORIA_TRY(Image::create_in(device(), allocator(), &slot.image, image));
  SCORIA_TRY(allocate(Image::from(slot.image)->memory_requirements(),
                      VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, slot.memory));
  Image::from(slot.image)->bind(slot.memory, 0);
  return VK_SUCCESS;
}

size_t Swapchain::picture_bytes() const { return kPixelBytes * extent_.width * extent_.height; }

VkResult Swapchain::create_pixels() {
  SCORIA_TRY(Buffer::create_in(device(), allocator(), &pixels_,
                               VkBufferCreateInfo{.size = picture_bytes()}));
  SCORIA_TRY(allocate(Buffer::from(pixels_)->memory_requirements(),
                      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
                      pixel_memory_));
  Buffer::from(pixels_)->bind(pixel_memory_, 0);
  return DeviceMemory::from(pixel_memory_)->bo().map();
}

VkResult Swapchain::get_images(uint32_t* count, VkImage* images) const {
  OutArray out(count, images);
  for (const Slot& slot : slots_) {
    if (VkImage* image = out.next()) *image = slot.image;
  }
  return out.result();
}

// Only a present frees an image, and none can come while this runs.
VkResult Swapchain::acquire(uint64_t timeout, VkSemaphore semaphore, VkFence fence,
                            uint32_t& index) {
  if (is_retired_) return VK_ERROR_OUT_OF_DATE_KHR;
  for (size_t tried = 0; tried < slots_.size(); ++tried) {
    const size_t candidate = next_++ % slots_.size();
    if (slots_[candidate].is_acquired) continue;
    SCORIA_TRY(signal_now(semaphore, fence));
    slots_[candidate].is_acquired = true;
    index = candidate;
    return VK_SUCCESS;
  }
  return timeout == 0 ? VK_NOT_READY : VK_TIMEOUT;
}

VkResult Swapchain::read_back(Queue& queue, VkImage image) const {
  const Owned<CommandBuffer> commands =
      allocator().temporary().make<CommandBuffer>(device(), queue.kind(), allocator().temporary());
  if (!commands) return VK_ERROR_OUT_OF_HOST_MEMORY;
  SCORIA_TRY(commands->init(VK_COMMAND_BUFFER_LEVEL_PRIMARY));
  const VkBufferImageCopy whole{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {extent_.width, extent_.height, 1}};
  // It needs no barrier: a submission waits for those before it, and the kernel flushes after it.
  api::CmdCopyImageToBuffer(commands->handle(), image, VK_IMAGE_LAYOUT_GENERAL, pixels_, 1, &whole);
  SCORIA_TRY(commands->stream().finish());

  const VkCommandBufferSubmitInfo buffer{.commandBuffer = commands->handle()};
  const VkSubmitInfo2 submit{.commandBufferInfoCount = 1, .pCommandBufferInfos = &buffer};
  SCORIA_TRY(queue.submit({&submit, 1}, VK_NULL_HANDLE));
  return queue.wait_idle();
}

VkResult Swapchain::present(Queue& queue, uint32_t index) {
  const Screen* screen = surface_->screen();
  if (!screen) return queue.wait_idle();
  SCORIA_TRY(read_back(queue, slots_[index].image));
  SCORIA_TRY(
      screen->show({DeviceMemory::from(pixel_memory_)->bo().host(), picture_bytes()}, extent_));
  VkExtent2D now;
  SCORIA_TRY(screen->query_extent(now));
  const bool fits = now.width == extent_.width && now.height == extent_.height;
  return fits ? VK_SUCCESS : VK_SUBOPTIMAL_KHR;
}

VkResult api::CreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR* info,
                                 const VkAllocationCallbacks* callbacks,
                                 VkSwapchainKHR* swapchain) {
  return Swapchain::create(device, callbacks, swapchain, *info);
}

void api::DestroySwapchainKHR(VkDevice, VkSwapchainKHR swapchain, const VkAllocationCallbacks*) {
  Swapchain::destroy(swapchain);
}

VkResult api::GetSwapchainImagesKHR(VkDevice, VkSwapchainKHR swapchain, uint32_t* count,
                                    VkImage* images) {
  return Swapchain::from(swapchain)->get_images(count, images);
}

VkResult api::AcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout,
                                  VkSemaphore semaphore, VkFence fence, uint32_t* index) {
  SCORIA_TRY(Device::from(device)->check_status());
  return Swapchain::from(swapchain)->acquire(timeout, semaphore, fence, *index);
}

VkResult api::AcquireNextImage2KHR(VkDevice device, const VkAcquireNextImageInfoKHR* info,
                                   uint32_t* index) {
  return AcquireNextImageKHR(device, info->swapchain, info->timeout, info->semaphore, info->fence,
                             index);
}

VkResult api::QueuePresentKHR(VkQueue handle, const VkPresentInfoKHR* info) {
  Queue& queue = *Queue::from(handle);
  SCORIA_TRY(wait_in(queue, {info->pWaitSemaphores, info->waitSemaphoreCount}));
  VkResult worst = VK_SUCCESS;
  for (uint32_t i = 0; i < info->swapchainCount; ++i) {
    const VkResult result =
        Swapchain::from(info->pSwapchains[i])->present(queue, info->pImageIndices[i]);
    if (info->pResults) info->pResults[i] = result;
    // The first error outranks VK_SUBOPTIMAL_KHR, which is positive.
    if (result != VK_SUCCESS && worst >= VK_SUCCESS) worst = result;
  }
  // The application may try again, so it keeps its images.
  if (worst == VK_ERROR_OUT_OF_HOST_MEMORY || worst == VK_ERROR_OUT_OF_DEVICE_MEMORY) return worst;
  for (uint32_t i = 0; i < info->swapchainCount; ++i) {
    Swapchain::from(info->pSwapchains[i])->release(info->pImageIndices[i]);
  }
  return worst;
}

}  // namespace scoria::vk
