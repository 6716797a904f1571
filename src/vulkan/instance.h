#pragma once

#include <string_view>

#include "vulkan/debug_utils.h"
#include "vulkan/extension_set.h"
#include "vulkan/list.h"
#include "vulkan/object.h"

namespace scoria::vk {

class PhysicalDevice;
struct GpuSource;

class Instance : public TypedObject<Instance, VkInstance> {
 public:
  using TypedObject::TypedObject;
  ~Instance();

  VkResult init(const VkInstanceCreateInfo& info);

  // The version that the application asked for.
  uint32_t api_version() const { return api_version_; }
  const ExtensionSet& extensions() const { return extensions_; }
  Messengers& messengers() { return messengers_; }
  const List<PhysicalDevice>& physical_devices() const { return physical_devices_; }

 private:
  VkResult add_physical_device(const GpuSource& source);
  VkResult add_render_nodes();

  uint32_t api_version_ = VK_API_VERSION_1_0;
  ExtensionSet extensions_;
  Messengers messengers_;
  List<PhysicalDevice> physical_devices_;
  uint32_t physical_device_count_ = 0;
};

}  // namespace scoria::vk
