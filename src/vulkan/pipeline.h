#pragma once

#include "vulkan/object.h"
#include "vulkan/program.h"

namespace scoria::vk {

class Pipeline : public DeviceObject<Pipeline, VkPipeline> {
 public:
  using DeviceObject::DeviceObject;

  // The cache may be null.
  VkResult init(const VkComputePipelineCreateInfo& info, PipelineCache* cache);

  const Program& program() const { return program_; }

 private:
  Program program_{device(), allocator()};
};

}  // namespace scoria::vk
