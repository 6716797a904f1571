// A device with one compute queue, and the objects that it owns.
#pragma once

#include <type_traits>
#include <utility>

#include "vulkan/harness/shader_features.h"

namespace scoria::test {

// Long enough for a simulator on a busy machine.
constexpr uint64_t kTimeoutNanoseconds = 120'000'000'000;

constexpr VkMemoryPropertyFlags kCoherentMemory =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

template <typename Handle>
class Owned {
 public:
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  Owned() = default;
  Owned(VkDevice device, Handle handle, Destroy destroy, const VkAllocationCallbacks* allocator)
      : device_(device), handle_(handle), destroy_(destroy), allocator_(allocator) {}
  Owned(Owned&& other) noexcept { *this = std::move(other); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(handle_, other.handle_);
    std::swap(destroy_, other.destroy_);
    std::swap(allocator_, other.allocator_);
    return *this;
  }
  ~Owned() {
    if (handle_) destroy_(device_, handle_, allocator_);
  }

  operator Handle() const { return handle_; }
  const Handle* address() const { return &handle_; }

 private:
  VkDevice device_ = VK_NULL_HANDLE;
  Handle handle_ = VK_NULL_HANDLE;
  Destroy destroy_ = nullptr;
  const VkAllocationCallbacks* allocator_ = nullptr;
};

struct DeviceOptions {
  bool robust_buffer_access = false;
  const VkAllocationCallbacks* allocator = nullptr;
  std::vector<const char*> extensions;
  void* features = nullptr;  // A chain of those extensions' structs.
  bool vulkan13 = false;     // Enables whatever features of that version the device has.
};

// Its queue is of the family that SCORIA_TEST_QUEUE_FAMILY gives the index of, or else of the first
// that can compute. It enables whatever features of Vulkan 1.2 it has, but robustness only if
// asked.
class Device {
 public:
  explicit Device(VkPhysicalDevice physical, const DeviceOptions& options = {});
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  operator VkDevice() const { return handle_; }
  VkPhysicalDevice physical() const { return physical_; }
  const VkPhysicalDeviceProperties& properties() const { return properties_; }
  const ShaderFeatures& features() const { return features_; }
  const VkAllocationCallbacks* allocator() const { return allocator_; }
  bool has_executable_properties() const { return has_executable_properties_; }
  uint32_t queue_family() const { return queue_family_; }
  VkQueue queue() const { return queue_; }
  bool can_draw() const;
  VkFormatProperties format_properties(VkFormat format) const;
  uint32_t memory_type(uint32_t allowed_types, VkMemoryPropertyFlags wanted) const;

  template <typename Info, typename Handle>
  Owned<Handle> create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                        Handle*),
                       typename Owned<Handle>::Destroy destroy,
                       const std::type_identity_t<Info>& info) const {
    Handle handle = VK_NULL_HANDLE;
    check(make(handle_, &info, allocator_, &handle), "creating an object");
    return {handle_, handle, destroy, allocator_};
  }

  Owned<VkFence> create_fence(VkFenceCreateFlags flags = 0) const;

 private:
  VkPhysicalDevice physical_;
  const VkAllocationCallbacks* allocator_;
  ShaderFeatures features_;
  bool has_executable_properties_;
  uint32_t queue_family_;
  VkPhysicalDeviceProperties properties_{};
  VkDevice handle_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
};

}  // namespace scoria::test
