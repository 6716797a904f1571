#include "vulkan/api.h"
#include "vulkan/descriptor_set.h"

namespace scoria::vk {
namespace {

class UpdateTemplate : public DeviceObject<UpdateTemplate, VkDescriptorUpdateTemplate> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkDescriptorUpdateTemplateCreateInfo& info) {
    return entries_.append({info.pDescriptorUpdateEntries, info.descriptorUpdateEntryCount});
  }

  void apply(DescriptorSet& set, const void* data) const {
    for (const VkDescriptorUpdateTemplateEntry& entry : entries_) set.write(entry, data);
  }

 private:
  HostVec<VkDescriptorUpdateTemplateEntry> entries_{allocator()};
};

}  // namespace

VkResult api::CreateDescriptorUpdateTemplate(VkDevice device,
                                             const VkDescriptorUpdateTemplateCreateInfo* info,
                                             const VkAllocationCallbacks* callbacks,
                                             VkDescriptorUpdateTemplate* handle) {
  return UpdateTemplate::create(device, callbacks, handle, *info);
}

void api::DestroyDescriptorUpdateTemplate(VkDevice, VkDescriptorUpdateTemplate handle,
                                          const VkAllocationCallbacks*) {
  UpdateTemplate::destroy(handle);
}

void api::UpdateDescriptorSetWithTemplate(VkDevice, VkDescriptorSet set,
                                          VkDescriptorUpdateTemplate handle, const void* data) {
  UpdateTemplate::from(handle)->apply(*DescriptorSet::from(set), data);
}

}  // namespace scoria::vk
