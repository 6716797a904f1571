#include "vulkan/descriptor_set_layout.h"

#include <algorithm>

#include "vulkan/api.h"
#include "vulkan/device.h"

namespace scoria::vk {
namespace {

bool is_supported(const Device& device, const VkDescriptorSetLayoutCreateInfo& info) {
  uint64_t count = 0;
  uint64_t dynamic_count = 0;
  for (const VkDescriptorSetLayoutBinding& binding : std::span(info.pBindings, info.bindingCount)) {
    count += binding.descriptorCount;
    if (is_dynamic(descriptor_kind(binding.descriptorType))) {
      dynamic_count += binding.descriptorCount;
    }
  }
  return count <= device.description().properties.maxPerSetDescriptors &&
         dynamic_count <= kMaxDynamicBuffers;
}

}  // namespace

DescriptorKind descriptor_kind(VkDescriptorType type) {
  switch (type) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
      return DescriptorKind::uniform_buffer;
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
      return DescriptorKind::storage_buffer;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
      return DescriptorKind::dynamic_uniform_buffer;
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
      return DescriptorKind::dynamic_storage_buffer;
    default:
      return DescriptorKind::other;
  }
}

VkResult DescriptorSetLayout::init(const VkDescriptorSetLayoutCreateInfo& info) {
  if (!is_supported(device(), info)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  SCORIA_TRY(bindings_.reserve(info.bindingCount));
  for (const VkDescriptorSetLayoutBinding& binding : std::span(info.pBindings, info.bindingCount)) {
    if (binding.descriptorCount == 0) continue;
    const DescriptorKind kind = descriptor_kind(binding.descriptorType);
    const uint32_t stride =
        is_dynamic(kind) ? 1 : device().hardware().descriptor_size(binding.descriptorType);
    bindings_.push_reserved({.binding = binding.binding,
                             .kind = kind,
                             .count = binding.descriptorCount,
                             .stride = stride});
  }
  std::sort(bindings_.begin(), bindings_.end(),
            [](const BindingLayout& a, const BindingLayout& b) { return a.binding < b.binding; });
  for (BindingLayout& binding : bindings_) {
    uint32_t& end = is_dynamic(binding.kind) ? dynamic_buffer_count_ : size_;
    binding.offset = end;
    end += binding.count * binding.stride;
  }
  return VK_SUCCESS;
}

VkResult api::CreateDescriptorSetLayout(VkDevice device,
                                        const VkDescriptorSetLayoutCreateInfo* info,
                                        const VkAllocationCallbacks* callbacks,
                                        VkDescriptorSetLayout* layout) {
  return DescriptorSetLayout::create(device, callbacks, layout, *info);
}

void api::DestroyDescriptorSetLayout(VkDevice, VkDescriptorSetLayout layout,
                                     const VkAllocationCallbacks*) {
  DescriptorSetLayout::destroy(layout);
}

void api::GetDescriptorSetLayoutSupport(VkDevice device,
                                        const VkDescriptorSetLayoutCreateInfo* info,
                                        VkDescriptorSetLayoutSupport* support) {
  support->supported = is_supported(*Device::from(device), *info);
  if (auto* variable = find_chained<VkDescriptorSetVariableDescriptorCountLayoutSupport>(
          support->pNext,
          VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_LAYOUT_SUPPORT)) {
    variable->maxVariableDescriptorCount = 0;
  }
}

}  // namespace scoria::vk
