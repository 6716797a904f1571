// Finding entry points by name.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "vulkan/capabilities.h"

namespace scoria::vk {

enum class Level : uint8_t { global, instance, physical_device, device };

// A name has one row for each core version or extension that provides it.
struct EntryPoint {
  std::string_view name;
  PFN_vkVoidFunction (*address)();
  Level level;
  uint32_t version = 0;
  std::optional<Extension> extension;
};

// Sorted by name.
std::span<const EntryPoint> entry_points();

PFN_vkVoidFunction find_instance_function(VkInstance instance, const char* name);
PFN_vkVoidFunction find_physical_device_function(VkInstance instance, const char* name);

}  // namespace scoria::vk
