#include "vulkan/dispatch.h"

#include <algorithm>

#include "vulkan/api.h"
#include "vulkan/device.h"
#include "vulkan/instance.h"

namespace scoria::vk {
namespace {

template <typename Predicate>
PFN_vkVoidFunction find_function(const char* name, Predicate is_offered) {
  if (!name) return nullptr;
  const std::span<const EntryPoint> table = entry_points();
  auto row = std::partition_point(table.begin(), table.end(),
                                  [&](const EntryPoint& entry) { return entry.name < name; });
  for (; row != table.end() && row->name == name; ++row) {
    if (is_offered(*row)) return row->address();
  }
  return nullptr;
}

bool is_enabled(const EntryPoint& entry, const Instance& instance) {
  return entry.extension ? instance.extensions().has(*entry.extension)
                         : entry.version <= instance.api_version();
}

// An instance cannot know which extensions its devices will enable.
bool is_offered_by(const EntryPoint& entry, const Instance& instance) {
  const bool of_device = entry.extension && !extension_info(*entry.extension).of_instance;
  return of_device || is_enabled(entry, instance);
}

}  // namespace

PFN_vkVoidFunction find_instance_function(VkInstance instance, const char* name) {
  return find_function(name, [&](const EntryPoint& entry) {
    if (entry.level == Level::global || entry.name == "vkGetInstanceProcAddr") return true;
    return instance && is_offered_by(entry, *Instance::from(instance));
  });
}

PFN_vkVoidFunction find_physical_device_function(VkInstance instance, const char* name) {
  return find_function(name, [&](const EntryPoint& entry) {
    return instance && entry.level == Level::physical_device &&
           is_offered_by(entry, *Instance::from(instance));
  });
}

PFN_vkVoidFunction api::GetInstanceProcAddr(VkInstance instance, const char* name) {
  return find_instance_function(instance, name);
}

PFN_vkVoidFunction api::GetDeviceProcAddr(VkDevice handle, const char* name) {
  const Device* device = Device::from(handle);
  return find_function(name, [&](const EntryPoint& entry) {
    if (!device || entry.level != Level::device) return false;
    return is_enabled(entry, device->instance()) ||
           (entry.extension && device->extensions().has(*entry.extension));
  });
}

}  // namespace scoria::vk
