#include "vulkan/instance.h"

#include <cstdio>

#include "drm/render_node.h"
#include "util/debug_options.h"
#include "vulkan/api.h"
#include "vulkan/gpu_selection.h"
#include "vulkan/physical_device.h"

namespace scoria::vk {

Instance::~Instance() {
  while (PhysicalDevice* device = physical_devices_.pop_front()) {
    PhysicalDevice::destroy(device->handle());
  }
}

VkResult Instance::init(const VkInstanceCreateInfo& info) {
  if (info.pApplicationInfo && info.pApplicationInfo->apiVersion > api_version_) {
    api_version_ = info.pApplicationInfo->apiVersion;
  }
  if (extensions_.enable({info.ppEnabledExtensionNames, info.enabledExtensionCount},
                         ExtensionSet::all_of_instance())) {
    return VK_ERROR_EXTENSION_NOT_PRESENT;
  }
  debug_options();  // Prints its help and complaints now, even if no device is ever made.
  for (const std::string_view name : select_gpus_from_environment(vendors())) {
    SCORIA_TRY(name == kRenderNodes ? add_render_nodes()
                                    : add_physical_device({.name = name, .simulated = true}));
  }
  return VK_SUCCESS;
}

VkResult Instance::add_physical_device(const GpuSource& source) {
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  const VkResult result =
      PhysicalDevice::create_in(*this, allocator(), &handle, source, physical_device_count_);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) return VK_SUCCESS;
  SCORIA_TRY(result);
  physical_devices_.push_back(PhysicalDevice::from(handle));
  ++physical_device_count_;
  return VK_SUCCESS;
}

VkResult Instance::add_render_nodes() {
  const std::vector<std::string> paths = drm::find_render_nodes();
  if (paths.empty()) std::fputs("scoria: SCORIA_GPU=drm: there is no render node\n", stderr);
  for (const std::string& path : paths) SCORIA_TRY(add_physical_device({.name = path}));
  return VK_SUCCESS;
}

VkResult api::CreateInstance(const VkInstanceCreateInfo* info,
                             const VkAllocationCallbacks* callbacks, VkInstance* handle) {
  const Allocator allocator = Allocator().child(callbacks, VK_SYSTEM_ALLOCATION_SCOPE_INSTANCE);
  Owned<Instance> instance = allocator.make<Instance>(allocator);
  if (!instance) return VK_ERROR_OUT_OF_HOST_MEMORY;
  SCORIA_TRY(instance->init(*info));
  *handle = instance.release()->handle();
  return VK_SUCCESS;
}

void api::DestroyInstance(VkInstance instance, const VkAllocationCallbacks*) {
  Instance::destroy(instance);
}

VkResult api::EnumerateInstanceVersion(uint32_t* version) {
  *version = kApiVersion;
  return VK_SUCCESS;
}

VkResult api::EnumerateInstanceExtensionProperties(const char* layer, uint32_t* count,
                                                   VkExtensionProperties* properties) {
  if (layer) return VK_ERROR_LAYER_NOT_PRESENT;
  return ExtensionSet::all_of_instance().enumerate(count, properties);
}

VkResult api::EnumerateInstanceLayerProperties(uint32_t* count, VkLayerProperties*) {
  *count = 0;
  return VK_SUCCESS;
}

VkResult api::EnumeratePhysicalDevices(VkInstance instance, uint32_t* count,
                                       VkPhysicalDevice* devices) {
  OutArray out(count, devices);
  for (PhysicalDevice& device : Instance::from(instance)->physical_devices()) {
    if (VkPhysicalDevice* item = out.next()) *item = device.handle();
  }
  return out.result();
}

VkResult api::EnumeratePhysicalDeviceGroups(VkInstance instance, uint32_t* count,
                                            VkPhysicalDeviceGroupProperties* groups) {
  OutArray out(count, groups);
  for (PhysicalDevice& device : Instance::from(instance)->physical_devices()) {
    if (VkPhysicalDeviceGroupProperties* group = out.next()) {
      *group = {.sType = group->sType,
                .pNext = group->pNext,
                .physicalDeviceCount = 1,
                .physicalDevices = {device.handle()}};
    }
  }
  return out.result();
}

}  // namespace scoria::vk
