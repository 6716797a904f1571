#include "vulkan/physical_device.h"

#include <cerrno>
#include <cstdio>

#include "drm/calls.h"
#include "drm/render_node.h"
#include "util/hash.h"
#include "util/text.h"
#include "vulkan/api.h"
#include "vulkan/build_id.h"

namespace scoria::vk {
namespace {

std::array<uint8_t, VK_UUID_SIZE> make_uuid(std::string_view text) {
  const auto bytes = std::as_bytes(std::span(text));
  const std::array<uint64_t, 2> halves = {hash_bytes(bytes, 0), hash_bytes(bytes, 1)};
  std::array<uint8_t, VK_UUID_SIZE> uuid = {};
  std::memcpy(uuid.data(), halves.data(), uuid.size());
  return uuid;
}

const Description& description_of(VkPhysicalDevice device) {
  return PhysicalDevice::from(device)->description();
}

template <typename Flat>
void fill_chain(const Flat& flat, void* chain) {
  for (auto* link = static_cast<VkBaseOutStructure*>(chain); link; link = link->pNext) {
    fill_chained_struct(flat, *link);
  }
}

VkQueueFamilyProperties describe_family(const Description& description, uint32_t family) {
  VkQueueFlags flags = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
  if (Description::queue_kind(family) == QueueKind::graphics) flags |= VK_QUEUE_GRAPHICS_BIT;
  return {.queueFlags = flags,
          .queueCount = 1,
          .timestampValidBits = description.timestamp_bits,
          .minImageTransferGranularity = {1, 1, 1}};
}

}  // namespace

VkResult PhysicalDevice::init(const GpuSource& source, uint32_t index) {
  SCORIA_TRY(source_name_.append(source.name));
  SCORIA_TRY(source_name_.push_back('\0'));
  simulated_ = source.simulated;

  std::string refusal;
  const VkResult result = probe(refusal);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) {
    std::fprintf(stderr, "scoria: SCORIA_GPU: skipping %s: %s\n", source_name_.data(),
                 refusal.c_str());
  }
  SCORIA_TRY(result);

  description_ = common_description();
  hardware_->describe(description_);
  complete_description(description_);
  identify(index);
  return VK_SUCCESS;
}

std::unique_ptr<drm::Kernel> PhysicalDevice::open_kernel() const {
  return simulated_ ? open_simulated_gpu(source_name_.data())
                    : drm::open_render_node(source_name_.data());
}

VkResult PhysicalDevice::probe(std::string& refusal) {
  const std::unique_ptr<drm::Kernel> kernel = open_kernel();
  if (!kernel && simulated_) return VK_ERROR_OUT_OF_HOST_MEMORY;
  drm::DriverVersion version;
  if (const int error = kernel ? drm::query_version(*kernel, version) : -errno; error || !kernel) {
    refusal = std::strerror(-error);
    return VK_ERROR_INCOMPATIBLE_DRIVER;
  }
  for (const Vendor* vendor : vendors()) {
    if (vendor->kernel_driver != version.name) continue;
    if (drm::has_timeline_syncobjs(*kernel)) {
      return vendor->probe(*kernel, allocator(), hardware_, refusal);
    }
    const int error = drm::query_version(*kernel, version);  // It may have stopped answering.
    refusal = error ? std::strerror(-error) : "the kernel has no timeline sync objects";
    return VK_ERROR_INCOMPATIBLE_DRIVER;
  }
  append(refusal, "this build has no vendor for the kernel driver '{}'", version.name);
  return VK_ERROR_INCOMPATIBLE_DRIVER;
}

void PhysicalDevice::identify(uint32_t index) {
  Properties& properties = description_.properties;
  const std::string name = fmt::format("Scoria {} {}{}", description_.gpu_name, description_.chip,
                                       simulated_ ? " (simulated)" : "");
  copy_text(name, properties.deviceName);
  if (simulated_) properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_CPU;

  // The same simulated GPU may be offered twice, but a render node has its path.
  properties.deviceUUID =
      make_uuid(fmt::format("{} {} {}", name, source_name_.data(), simulated_ ? index : 0));
  properties.driverUUID = make_uuid(properties.driverInfo.data());
  properties.pipelineCacheUUID = make_uuid(fmt::format("{} {}", build_id(), description_.gpu_name));
}

VkResult api::EnumerateDeviceExtensionProperties(VkPhysicalDevice device, const char* layer,
                                                 uint32_t* count,
                                                 VkExtensionProperties* properties) {
  if (layer) return VK_ERROR_LAYER_NOT_PRESENT;
  return description_of(device).extensions.enumerate(count, properties);
}

VkResult api::EnumerateDeviceLayerProperties(VkPhysicalDevice, uint32_t* count,
                                             VkLayerProperties*) {
  *count = 0;
  return VK_SUCCESS;
}

void api::GetPhysicalDeviceFeatures(VkPhysicalDevice device, VkPhysicalDeviceFeatures* features) {
  fill_struct(description_of(device).features, *features);
}

void api::GetPhysicalDeviceFeatures2(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* features) {
  fill_struct(description_of(device).features, features->features);
  fill_chain(description_of(device).features, features->pNext);
}

void api::GetPhysicalDeviceProperties(VkPhysicalDevice device,
                                      VkPhysicalDeviceProperties* properties) {
  fill_struct(description_of(device).properties, *properties);
}

void api::GetPhysicalDeviceProperties2(VkPhysicalDevice device,
                                       VkPhysicalDeviceProperties2* properties) {
  fill_struct(description_of(device).properties, properties->properties);
  fill_chain(description_of(device).properties, properties->pNext);
}

void api::GetPhysicalDeviceMemoryProperties(VkPhysicalDevice device,
                                            VkPhysicalDeviceMemoryProperties* properties) {
  *properties = description_of(device).memory;
}

void api::GetPhysicalDeviceMemoryProperties2(VkPhysicalDevice device,
                                             VkPhysicalDeviceMemoryProperties2* properties) {
  properties->memoryProperties = description_of(device).memory;
}

void api::GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice device, uint32_t* count,
                                                 VkQueueFamilyProperties* families) {
  OutArray out(count, families);
  for (uint32_t i = 0; i < description_of(device).queue_family_count(); ++i) {
    if (auto* family = out.next()) *family = describe_family(description_of(device), i);
  }
}

void api::GetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice device, uint32_t* count,
                                                  VkQueueFamilyProperties2* families) {
  OutArray out(count, families);
  for (uint32_t i = 0; i < description_of(device).queue_family_count(); ++i) {
    if (auto* family = out.next()) {
      family->queueFamilyProperties = describe_family(description_of(device), i);
    }
  }
}

// Tools are layers, which add themselves to this list.
VkResult api::GetPhysicalDeviceToolProperties(VkPhysicalDevice, uint32_t* count,
                                              VkPhysicalDeviceToolProperties*) {
  *count = 0;
  return VK_SUCCESS;
}

// No type of external handle is supported.

void api::GetPhysicalDeviceExternalBufferProperties(VkPhysicalDevice,
                                                    const VkPhysicalDeviceExternalBufferInfo* info,
                                                    VkExternalBufferProperties* properties) {
  properties->externalMemoryProperties = {.compatibleHandleTypes = info->handleType};
}

void api::GetPhysicalDeviceExternalFenceProperties(VkPhysicalDevice,
                                                   const VkPhysicalDeviceExternalFenceInfo*,
                                                   VkExternalFenceProperties* properties) {
  *properties = {.sType = properties->sType, .pNext = properties->pNext};
}

void api::GetPhysicalDeviceExternalSemaphoreProperties(VkPhysicalDevice,
                                                       const VkPhysicalDeviceExternalSemaphoreInfo*,
                                                       VkExternalSemaphoreProperties* properties) {
  *properties = {.sType = properties->sType, .pNext = properties->pNext};
}

}  // namespace scoria::vk
