#include "vulkan/harness/program.h"

#include <cstddef>
#include <fstream>
#include <stdexcept>

#include "vulkan/harness/commands.h"

namespace scoria::test {
Stage::Stage(const Device& device, VkShaderStageFlagBits stage, const Words& code,
             const std::vector<SpecializationConstant>& constants)
    : module_(device.create(vkCreateShaderModule, vkDestroyShaderModule,
                            {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                             .codeSize = bytes_of(code),
                             .pCode = code.data()})) {
  for (const SpecializationConstant& constant : constants) {
    entries_.push_back({constant.id, bytes_of(values_), sizeof(constant.value)});
    values_.push_back(constant.value);
  }
  constants_ = {count_of(entries_), entries_.data(), bytes_of(values_), values_.data()};
  info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = module_,
          .pName = "main",
          .pSpecializationInfo = entries_.empty() ? nullptr : &constants_};
}

Program::Program(const Device& device, const ProgramInfo& info)
    : device_(device),
      descriptors_(device, VK_SHADER_STAGE_COMPUTE_BIT, info.bindings, info.push_constants) {
  create_pipeline(info);
}

void Program::create_pipeline(const ProgramInfo& info) {
  Stage stage(device_, VK_SHADER_STAGE_COMPUTE_BIT, info.code, info.constants);
  stage.info.pNext = info.stage_chain;
  stage.info.pName = info.entry_point;
  const VkComputePipelineCreateInfo pipeline{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .flags = info.flags,
      .stage = stage.info,
      .layout = layout()};
  VkPipeline handle = VK_NULL_HANDLE;
  check(
      vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &pipeline, device_.allocator(), &handle),
      "vkCreateComputePipelines");
  pipeline_ = {device_, handle, vkDestroyPipeline, device_.allocator()};
}

void Program::bind(VkCommandBuffer commands, const Words& dynamic_offsets) const {
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
  descriptors_.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, dynamic_offsets);
}

void Program::run(uint32_t x, uint32_t y, uint32_t z) const {
  const Commands commands(device_);
  bind(commands);
  vkCmdDispatch(commands, x, y, z);
  commands.run();
}

Words read_words(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) throw std::runtime_error("cannot read " + path);
  Words code(static_cast<size_t>(file.tellg()) / sizeof(uint32_t));
  file.seekg(0).read(reinterpret_cast<char*>(code.data()), bytes_of(code));
  return code;
}

}  // namespace scoria::test
