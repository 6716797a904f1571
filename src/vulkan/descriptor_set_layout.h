#pragma once

#include <span>

#include "vulkan/object.h"
#include "vulkan/set_placement.h"
#include "vulkan/views.h"

namespace scoria::vk {

struct SetBinding : BindingLayout {
  bool has_immutable_samplers = false;
};

struct ImmutableSampler {
  uint32_t offset;  // In the set.
  DescriptorBytes descriptor;
};

// Sets and pipeline layouts copy what they need of it, since it may be destroyed before them.
class DescriptorSetLayout : public DeviceObject<DescriptorSetLayout, VkDescriptorSetLayout> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkDescriptorSetLayoutCreateInfo& info);

  // Sorted, and without the empty ones.
  std::span<const SetBinding> bindings() const { return bindings_.span(); }
  std::span<const ImmutableSampler> immutable_samplers() const { return samplers_.span(); }
  // The count replaces that of the last binding, if that is variable.
  uint32_t size(uint32_t variable_count) const;
  bool has_variable_count() const { return has_variable_count_; }
  bool is_pushed() const { return is_pushed_; }
  uint32_t dynamic_buffer_count() const { return placer_.dynamic_buffer_count(); }

 private:
  VkResult place(const VkDescriptorSetLayoutBinding& info);

  HostVec<SetBinding> bindings_{allocator()};
  HostVec<ImmutableSampler> samplers_{allocator()};
  SetPlacer placer_{1};
  bool has_variable_count_ = false;
  bool is_pushed_ = false;
};

}  // namespace scoria::vk
