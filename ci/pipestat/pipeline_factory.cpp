#include "pipeline_factory.h"

namespace scoria::pipestat {
namespace {

OwnedModule create_module(VkDevice device, const SpirvModule& code) {
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = code.words().size_bytes(),
                                      .pCode = code.words().data()};
  VkShaderModule module;
  check(vkCreateShaderModule(device, &info, nullptr, &module), "vkCreateShaderModule");
  return {device, module};
}

VkPipelineShaderStageCreateInfo stage_info(const Shader& shader, const OwnedModule& module) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = shader.reflection.stage,
          .module = module.get(),
          .pName = shader.reflection.entry_point.c_str()};
}

}  // namespace

PipelineFactory::PipelineFactory(VkDevice device, std::span<const Shader> shaders)
    : device_(device), shaders_(shaders), layout_(device, shaders) {
  const Reflection& first = shaders.front().reflection;
  const Reflection& last = shaders.back().reflection;
  if (first.stage == VK_SHADER_STAGE_VERTEX_BIT && last.stage == VK_SHADER_STAGE_FRAGMENT_BIT) {
    graphics_.emplace(device, first, last);
  } else if (shaders.size() != 1 || first.stage != VK_SHADER_STAGE_COMPUTE_BIT) {
    throw Rejection("invalid", "a file's name does not match its stage");
  }
  for (const auto& [id, value] : first.specialization) {
    const auto offset = uint32_t(constant_values_.size() * sizeof(value));
    constant_entries_.push_back({id, offset, sizeof(value)});
    constant_values_.push_back(value);
  }
}

OwnedPipeline PipelineFactory::create(VkPipelineCreateFlags flags) const {
  const OwnedModule first = create_module(device_, shaders_[0].module);
  if (!graphics_) return create_compute(stage_info(shaders_[0], first), flags);

  const OwnedModule second = create_module(device_, shaders_[1].module);
  const VkPipelineShaderStageCreateInfo stages[] = {stage_info(shaders_[0], first),
                                                    stage_info(shaders_[1], second)};
  return graphics_->create_pipeline(stages, layout_.handle(), flags);
}

OwnedPipeline PipelineFactory::create_compute(VkPipelineShaderStageCreateInfo stage,
                                              VkPipelineCreateFlags flags) const {
  const VkSpecializationInfo constants{.mapEntryCount = uint32_t(constant_entries_.size()),
                                       .pMapEntries = constant_entries_.data(),
                                       .dataSize = std::span(constant_values_).size_bytes(),
                                       .pData = constant_values_.data()};
  if (!constant_entries_.empty()) stage.pSpecializationInfo = &constants;
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .flags = flags,
                                         .stage = stage,
                                         .layout = layout_.handle()};
  VkPipeline pipeline;
  check(vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "vkCreateComputePipelines");
  return {device_, pipeline};
}

}  // namespace scoria::pipestat
