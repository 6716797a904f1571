#pragma once

#include <span>

#include "compiler/request.h"
#include "vulkan/object.h"

namespace scoria::vk {

DescriptorKind descriptor_kind(VkDescriptorType type);

constexpr bool is_dynamic(DescriptorKind kind) {
  return kind == DescriptorKind::dynamic_uniform_buffer ||
         kind == DescriptorKind::dynamic_storage_buffer;
}

// Sets and pipeline layouts copy what they need of it, since it may be destroyed before them.
class DescriptorSetLayout : public DeviceObject<DescriptorSetLayout, VkDescriptorSetLayout> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkDescriptorSetLayoutCreateInfo& info);

  // Sorted, and without the empty ones.
  std::span<const BindingLayout> bindings() const { return bindings_.span(); }
  uint32_t size() const { return size_; }
  uint32_t dynamic_buffer_count() const { return dynamic_buffer_count_; }

 private:
  HostVec<BindingLayout> bindings_{allocator()};
  uint32_t size_ = 0;
  uint32_t dynamic_buffer_count_ = 0;
};

}  // namespace scoria::vk
