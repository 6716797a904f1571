#pragma once

#include <array>

#include "compiler/request.h"
#include "vulkan/descriptor_set_layout.h"
#include "vulkan/object.h"

namespace scoria::vk {

class PipelineLayout : public DeviceObject<PipelineLayout, VkPipelineLayout> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkPipelineLayoutCreateInfo& info);

  const std::array<SetLayout, kMaxDescriptorSets>& sets() const { return sets_; }
  uint32_t dynamic_buffer_count() const { return dynamic_buffer_count_; }

  // Of the one set whose descriptors are pushed.
  std::span<const SetBinding> pushed_bindings() const { return pushed_bindings_.span(); }
  std::span<const ImmutableSampler> pushed_samplers() const { return pushed_samplers_.span(); }
  uint32_t pushed_size() const { return pushed_size_; }

 private:
  HostVec<BindingLayout> bindings_{allocator()};  // Of all sets.
  std::array<SetLayout, kMaxDescriptorSets> sets_ = {};
  uint32_t dynamic_buffer_count_ = 0;
  HostVec<SetBinding> pushed_bindings_{allocator()};
  HostVec<ImmutableSampler> pushed_samplers_{allocator()};
  uint32_t pushed_size_ = 0;
};

}  // namespace scoria::vk
