#pragma once

#include "vulkan/encoder.h"
#include "vulkan/object.h"
#include "vulkan/pipeline_executable.h"
#include "vulkan/suballocator.h"

namespace scoria::vk {

class PipelineCache;
class ShaderModule;

class Pipeline : public DeviceObject<Pipeline, VkPipeline> {
 public:
  using DeviceObject::DeviceObject;
  ~Pipeline();

  // The cache may be null.
  VkResult init(const VkComputePipelineCreateInfo& info, PipelineCache* cache);

  const Shader& shader() const { return shader_; }
  const Executable& executable() const { return executable_; }
  bool is_from_cache() const { return is_from_cache_; }

 private:
  VkResult find_or_compile(const ShaderModule& module, const CompileRequest& request,
                           VkPipelineCreateFlags flags, PipelineCache* cache);
  VkResult compile(const ShaderModule& module, CompileRequest request, bool capture, Arena& arena,
                   ShaderBinary& binary);
  VkResult keep(const ShaderBinary& binary);

  Shader shader_;
  Suballocation code_;
  HostVec<std::byte> config_{allocator()};
  Executable executable_{allocator()};
  bool is_from_cache_ = false;
};

}  // namespace scoria::vk
