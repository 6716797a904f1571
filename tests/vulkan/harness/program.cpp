#include "vulkan/harness/program.h"

#include <cstddef>
#include <fstream>
#include <stdexcept>

#include "vulkan/harness/commands.h"

namespace scoria::test {
namespace {

template <typename Item>
uint32_t count_of(const std::vector<Item>& items) {
  return static_cast<uint32_t>(items.size());
}

template <typename Item>
uint32_t bytes_of(const std::vector<Item>& items) {
  return static_cast<uint32_t>(items.size() * sizeof(Item));
}

}  // namespace

std::vector<Binding> storage_bindings(const std::vector<VkBuffer>& buffers) {
  std::vector<Binding> bindings;
  bindings.reserve(buffers.size());
  for (VkBuffer buffer : buffers) {
    bindings.push_back({.binding = count_of(bindings), .buffers = {{buffer, 0, VK_WHOLE_SIZE}}});
  }
  return bindings;
}

Program::Program(const Device& device, const ProgramInfo& info)
    : device_(device), push_constants_(info.push_constants) {
  create_layouts(info.bindings);
  if (!info.bindings.empty()) create_sets(info.bindings);
  create_pipeline(info);
}

void Program::create_layouts(const std::vector<Binding>& bindings) {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
  for (const Binding& binding : bindings) {
    if (binding.set >= sets.size()) sets.resize(binding.set + 1);
    sets[binding.set].push_back(
        {binding.binding, binding.type, count_of(binding.buffers), VK_SHADER_STAGE_COMPUTE_BIT});
  }
  for (const auto& set : sets) {
    set_layouts_.push_back(
        device_.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                       {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                        .bindingCount = count_of(set),
                        .pBindings = set.data()}));
  }
  const std::vector<VkDescriptorSetLayout> handles(set_layouts_.begin(), set_layouts_.end());
  const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, bytes_of(push_constants_)};
  layout_ = device_.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                           {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                            .setLayoutCount = count_of(handles),
                            .pSetLayouts = handles.data(),
                            .pushConstantRangeCount = push_constants_.empty() ? 0U : 1U,
                            .pPushConstantRanges = &range});
}

void Program::create_sets(const std::vector<Binding>& bindings) {
  std::vector<VkDescriptorPoolSize> sizes;
  sizes.reserve(bindings.size());
  for (const Binding& binding : bindings)
    sizes.push_back({binding.type, count_of(binding.buffers)});
  pool_ = device_.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                         {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                          .maxSets = count_of(set_layouts_),
                          .poolSizeCount = count_of(sizes),
                          .pPoolSizes = sizes.data()});
  const std::vector<VkDescriptorSetLayout> layouts(set_layouts_.begin(), set_layouts_.end());
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool_,
                                         .descriptorSetCount = count_of(layouts),
                                         .pSetLayouts = layouts.data()};
  sets_.resize(layouts.size());
  check(vkAllocateDescriptorSets(device_, &info, sets_.data()), "vkAllocateDescriptorSets");
  for (const Binding& binding : bindings) {
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = sets_[binding.set],
                                     .dstBinding = binding.binding,
                                     .descriptorCount = count_of(binding.buffers),
                                     .descriptorType = binding.type,
                                     .pBufferInfo = binding.buffers.data()};
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
  }
}

void Program::create_pipeline(const ProgramInfo& info) {
  const auto module = device_.create(vkCreateShaderModule, vkDestroyShaderModule,
                                     {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = bytes_of(info.code),
                                      .pCode = info.code.data()});
  std::vector<VkSpecializationMapEntry> entries;
  Words values;
  for (const SpecializationConstant& constant : info.constants) {
    entries.push_back({constant.id, bytes_of(values), sizeof(constant.value)});
    values.push_back(constant.value);
  }
  const VkSpecializationInfo constants{count_of(entries), entries.data(), bytes_of(values),
                                       values.data()};
  const VkComputePipelineCreateInfo pipeline{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .flags = info.flags,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .pNext = info.stage_chain,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module,
                .pName = info.entry_point,
                .pSpecializationInfo = entries.empty() ? nullptr : &constants},
      .layout = layout_};
  VkPipeline handle = VK_NULL_HANDLE;
  check(
      vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &pipeline, device_.allocator(), &handle),
      "vkCreateComputePipelines");
  pipeline_ = {device_, handle, vkDestroyPipeline, device_.allocator()};
}

void Program::bind(VkCommandBuffer commands, const Words& dynamic_offsets) const {
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
  if (!sets_.empty()) {
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, count_of(sets_),
                            sets_.data(), count_of(dynamic_offsets), dynamic_offsets.data());
  }
  if (!push_constants_.empty()) {
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, bytes_of(push_constants_),
                       push_constants_.data());
  }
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
