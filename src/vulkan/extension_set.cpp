#include "vulkan/extension_set.h"

#include <cstring>

#include "vulkan/structs.h"

namespace scoria::vk {

ExtensionSet ExtensionSet::all(bool of_instance) {
  ExtensionSet set;
  for (size_t i = 0; i < kExtensions.size(); ++i) {
    set.members_[i] = kExtensions[i].of_instance == of_instance && !kExtensions[i].by_vendor;
  }
  return set;
}

const char* ExtensionSet::enable(std::span<const char* const> names, const ExtensionSet& offered) {
  for (const char* name : names) {
    size_t i = 0;
    while (i < kExtensions.size() && std::strcmp(kExtensions[i].name, name) != 0) ++i;
    if (i == kExtensions.size() || !offered.members_[i]) return name;
    members_[i] = true;
  }
  return nullptr;
}

VkResult ExtensionSet::enumerate(uint32_t* count, VkExtensionProperties* properties) const {
  OutArray out(count, properties);
  for (size_t i = 0; i < kExtensions.size(); ++i) {
    if (!members_[i]) continue;
    if (VkExtensionProperties* item = out.next()) {
      copy_text(kExtensions[i].name, item->extensionName);
      item->specVersion = kExtensions[i].spec_version;
    }
  }
  return out.result();
}

}  // namespace scoria::vk
