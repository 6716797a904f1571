#include "vulkan/device.h"

#include <algorithm>
#include <cerrno>

#include "util/text.h"
#include "vulkan/api.h"
#include "vulkan/disk_cache.h"
#include "vulkan/instance.h"
#include "vulkan/meta/programs.h"
#include "vulkan/queue.h"

namespace scoria::vk {
namespace {

constexpr uint64_t kCodeBlockSize = 4 << 20;
constexpr uint64_t kCommandBlockSize = 4 << 20;
constexpr uint64_t kCommandAlignment = 256;
constexpr uint64_t kEventBlockSize = 64 << 10;
constexpr uint64_t kEventAlignment = 32;

Features requested_features(const VkDeviceCreateInfo& info) {
  Features features;
  if (info.pEnabledFeatures) add_features(*info.pEnabledFeatures, features);
  if (const auto* core = find_chained<VkPhysicalDeviceFeatures2>(
          info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2)) {
    add_features(core->features, features);
  }
  for (auto* link = static_cast<const VkBaseInStructure*>(info.pNext); link; link = link->pNext) {
    add_chained_features(*link, features);
  }
  return features;
}

}  // namespace

Device& device_of(VkDevice handle) { return *Device::from(handle); }

Allocator object_allocator(const Device& device, const VkAllocationCallbacks* callbacks) {
  return device.allocator().child(callbacks, VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
}

Device::Device(PhysicalDevice& physical_device, const Allocator& allocator)
    : TypedObject(allocator),
      physical_device_(physical_device),
      debug_(debug_options().flags),
      code_memory_(*this, BoUse::code, kCodeBlockSize, description().code_alignment),
      command_memory_(*this, BoUse::commands, kCommandBlockSize, kCommandAlignment),
      event_memory_(*this, BoUse::events, kEventBlockSize, kEventAlignment),
      scratch_{ScratchPool(*this), ScratchPool(*this)},
      arenas_(allocator) {}

Device::~Device() = default;

VkResult Device::init(const VkDeviceCreateInfo& info) {
  SCORIA_TRY(enable(info));
  kernel_ = physical_device_.open_kernel();
  if (!kernel_)
    return errno == ENOMEM ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_ERROR_INITIALIZATION_FAILED;
  kernel_->set_code_names(&program_names_);
  SCORIA_TRY(hardware().create_winsys(*kernel_, allocator(), winsys_));
  SCORIA_TRY(DiskCache::create(bytes_of(description().properties.pipelineCacheUUID), allocator(),
                               disk_cache_));
  meta_programs_ = allocator().make<meta::Programs>(*this);
  if (!meta_programs_) return VK_ERROR_OUT_OF_HOST_MEMORY;
  for (const auto& queues : std::span(info.pQueueCreateInfos, info.queueCreateInfoCount)) {
    const uint32_t family = queues.queueFamilyIndex;
    queues_[family] = allocator().make<Queue>(*this, Description::queue_kind(family), allocator());
    if (!queues_[family]) return VK_ERROR_OUT_OF_HOST_MEMORY;
    SCORIA_TRY(queues_[family]->init());
  }
  return VK_SUCCESS;
}

VkResult Device::enable(const VkDeviceCreateInfo& info) {
  const auto refuse = [&](VkResult result, std::string_view kind, std::string_view name) {
    report_error(VK_OBJECT_TYPE_PHYSICAL_DEVICE, physical_device_,
                 fmt::format("vkCreateDevice: the device lacks the {} {}", kind, name));
    return result;
  };
  if (const char* name = extensions_.enable(
          {info.ppEnabledExtensionNames, info.enabledExtensionCount}, description().extensions)) {
    return refuse(VK_ERROR_EXTENSION_NOT_PRESENT, "extension", name);
  }
  features_ = requested_features(info);
  if (const char* name = find_missing_feature(features_, description().features)) {
    return refuse(VK_ERROR_FEATURE_NOT_PRESENT, "feature", name);
  }
  for (const auto& queues : std::span(info.pQueueCreateInfos, info.queueCreateInfoCount)) {
    if (queues.queueFamilyIndex >= description().queue_family_count() || queues.queueCount > 1) {
      return refuse(VK_ERROR_INITIALIZATION_FAILED, "queues",
                    "asked for: it has one in each family");
    }
  }
  return VK_SUCCESS;
}

void Device::report_error(VkObjectType type, const Object& subject,
                          const std::string& message) const {
  instance().messengers().report_error(type, subject, message);
}

void Device::mark_lost(const char* action, int error) {
  if (is_marked_lost()) return;
  loss_error_ = error;
  loss_action_ = action;
}

VkResult Device::check_status() {
  if (loss_reported_) return VK_ERROR_DEVICE_LOST;
  const bool seems_faulted = winsys_->is_lost();
  if (!seems_faulted && !is_marked_lost()) return VK_SUCCESS;
  // So does a GPU that was unplugged, where every ioctl fails.
  drm::DriverVersion version;
  const int error = drm::query_version(*kernel_, version);
  const bool faulted = seems_faulted && error == 0;
  mark_lost("answer", error != 0 ? error : -ECANCELED);
  if (!loss_reported_.exchange(true)) {
    report_error(VK_OBJECT_TYPE_DEVICE, *this,
                 faulted ? "device lost: a submission faulted or hung"
                         : fmt::format("device lost: the kernel failed to {}: {}",
                                       loss_action_.load(), std::strerror(-loss_error_)));
  }
  return VK_ERROR_DEVICE_LOST;
}

int Device::submit(const Submission& submission) {
  const std::lock_guard lock(submit_mutex_);
  return winsys_->submit(submission);
}

VkResult Device::wait(std::span<const drm::SyncPoint> points, drm::WaitFor condition,
                      uint64_t timeout) {
  const int64_t start = drm::now();
  const int64_t deadline =
      start + static_cast<int64_t>(std::min<uint64_t>(timeout, INT64_MAX - start));
  while (!is_marked_lost()) {
    const int64_t slice_end = std::min(deadline, drm::now() + kWaitSliceNanoseconds);
    const int error = drm::wait_for_points(*kernel_, points, condition, timeout ? slice_end : 0);
    if (error == -ENOMEM) return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (error != 0 && error != -ETIME) mark_lost("wait", error);
    // The kernel also signals the fences of a submission that it has cancelled.
    SCORIA_TRY(check_status());
    if (error == 0) return VK_SUCCESS;
    if (slice_end == deadline) return VK_TIMEOUT;
  }
  return check_status();
}

VkResult api::CreateDevice(VkPhysicalDevice handle, const VkDeviceCreateInfo* info,
                           const VkAllocationCallbacks* callbacks, VkDevice* device) {
  PhysicalDevice& physical_device = *PhysicalDevice::from(handle);
  const Allocator allocator =
      physical_device.allocator().child(callbacks, VK_SYSTEM_ALLOCATION_SCOPE_DEVICE);
  return Device::create_in(physical_device, allocator, device, *info);
}

void api::DestroyDevice(VkDevice device, const VkAllocationCallbacks*) { Device::destroy(device); }

void api::GetDeviceQueue(VkDevice device, uint32_t family, uint32_t, VkQueue* handle) {
  Queue* queue = Device::from(device)->queue(family);
  *handle = queue ? queue->handle() : VK_NULL_HANDLE;
}

void api::GetDeviceQueue2(VkDevice device, const VkDeviceQueueInfo2* info, VkQueue* queue) {
  *queue = VK_NULL_HANDLE;
  if (info->flags == 0) GetDeviceQueue(device, info->queueFamilyIndex, info->queueIndex, queue);
}

VkResult api::DeviceWaitIdle(VkDevice device) {
  for (uint32_t family = 0; family < kQueueKinds; ++family) {
    if (Queue* queue = Device::from(device)->queue(family)) SCORIA_TRY(queue->wait_idle());
  }
  return VK_SUCCESS;
}

void api::GetDeviceGroupPeerMemoryFeatures(VkDevice, uint32_t, uint32_t, uint32_t,
                                           VkPeerMemoryFeatureFlags* features) {
  *features = VK_PEER_MEMORY_FEATURE_COPY_SRC_BIT | VK_PEER_MEMORY_FEATURE_COPY_DST_BIT |
              VK_PEER_MEMORY_FEATURE_GENERIC_SRC_BIT | VK_PEER_MEMORY_FEATURE_GENERIC_DST_BIT;
}

}  // namespace scoria::vk
