#pragma once

#include <array>

#include "compiler/request.h"
#include "vulkan/object.h"

namespace scoria::vk {

class PipelineLayout : public DeviceObject<PipelineLayout, VkPipelineLayout> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkPipelineLayoutCreateInfo& info);

  const std::array<SetLayout, kMaxDescriptorSets>& sets() const { return sets_; }
  uint32_t dynamic_buffer_count() const { return dynamic_buffer_count_; }

 private:
  HostVec<BindingLayout> bindings_{allocator()};  // Of all sets.
  std::array<SetLayout, kMaxDescriptorSets> sets_ = {};
  uint32_t dynamic_buffer_count_ = 0;
};

}  // namespace scoria::vk
