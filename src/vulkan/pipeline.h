#pragma once

#include "vulkan/encoder.h"
#include "vulkan/object.h"
#include "vulkan/pipeline_executable.h"
#include "vulkan/suballocator.h"

namespace scoria::vk {

class ShaderModule;

class Pipeline : public DeviceObject<Pipeline, VkPipeline> {
 public:
  using DeviceObject::DeviceObject;
  ~Pipeline();

  VkResult init(const VkComputePipelineCreateInfo& info);

  const Shader& shader() const { return shader_; }
  const Executable& executable() const { return executable_; }

 private:
  VkResult compile(const ShaderModule& module, CompileRequest request, bool capture);
  VkResult keep(const ShaderBinary& binary);

  Shader shader_;
  Suballocation code_;
  HostVec<std::byte> config_{allocator()};
  Executable executable_{allocator()};
};

}  // namespace scoria::vk
