#pragma once

#include <array>
#include <initializer_list>
#include <span>

#include "vulkan/capabilities.h"

namespace scoria::vk {

inline const ExtensionInfo& extension_info(Extension extension) {
  return kExtensions[static_cast<size_t>(extension)];
}

class ExtensionSet {
 public:
  static ExtensionSet all_of_instance() { return all(true); }
  // Without those that a vendor adds.
  static ExtensionSet all_of_device() { return all(false); }

  bool has(Extension extension) const { return members_[static_cast<size_t>(extension)]; }

  void add(std::initializer_list<Extension> extensions) {
    for (const Extension extension : extensions) members_[static_cast<size_t>(extension)] = true;
  }

  // Adds the named extensions. Returns the first name that `offered` lacks, or null.
  const char* enable(std::span<const char* const> names, const ExtensionSet& offered);

  VkResult enumerate(uint32_t* count, VkExtensionProperties* properties) const;

 private:
  static ExtensionSet all(bool of_instance);

  std::array<bool, kExtensions.size()> members_ = {};
};

}  // namespace scoria::vk
