#pragma once

#include "vulkan/object.h"
#include "vulkan/program.h"
#include "vulkan/static_state.h"

namespace scoria::vk {

class Pipeline : public DeviceObject<Pipeline, VkPipeline> {
 public:
  using DeviceObject::DeviceObject;

  // The cache may be null.
  VkResult init(const VkComputePipelineCreateInfo& info, PipelineCache* cache);
  VkResult init(const VkGraphicsPipelineCreateInfo& info, PipelineCache* cache);

  const Program& program() const { return program_; }
  // Null for a compute pipeline.
  const StaticState* static_state() const { return static_state_ ? &*static_state_ : nullptr; }

 private:
  Program program_{device(), allocator(), this};
  Owned<StaticState> static_state_;
};

}  // namespace scoria::vk
