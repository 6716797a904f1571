#include "vulkan/harness/descriptors.h"

#include <utility>

namespace scoria::test {

std::vector<Binding> storage_bindings(const std::vector<VkBuffer>& buffers) {
  std::vector<Binding> bindings;
  bindings.reserve(buffers.size());
  for (VkBuffer buffer : buffers) {
    bindings.push_back({.binding = count_of(bindings), .buffers = {{buffer, 0, VK_WHOLE_SIZE}}});
  }
  return bindings;
}

Descriptors::Descriptors(const Device& device, VkShaderStageFlags stages,
                         const std::vector<Binding>& bindings, Words push_constants)
    : device_(device), stages_(stages), push_constants_(std::move(push_constants)) {
  create_layouts(bindings);
  if (!bindings.empty()) create_sets(bindings);
}

void Descriptors::create_layouts(const std::vector<Binding>& bindings) {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
  for (const Binding& binding : bindings) {
    if (binding.set >= sets.size()) sets.resize(binding.set + 1);
    sets[binding.set].push_back(
        {binding.binding, binding.type, binding.count(),
         binding.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
             ? VkShaderStageFlags{VK_SHADER_STAGE_FRAGMENT_BIT}
             : stages_,
         binding.immutable_samplers.empty() ? nullptr : binding.immutable_samplers.data()});
  }
  for (const auto& set : sets) {
    set_layouts_.push_back(
        device_.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                       {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                        .bindingCount = count_of(set),
                        .pBindings = set.data()}));
  }
  const std::vector<VkDescriptorSetLayout> handles(set_layouts_.begin(), set_layouts_.end());
  const VkPushConstantRange range{stages_, 0, bytes_of(push_constants_)};
  layout_ = device_.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                           {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                            .setLayoutCount = count_of(handles),
                            .pSetLayouts = handles.data(),
                            .pushConstantRangeCount = push_constants_.empty() ? 0U : 1U,
                            .pPushConstantRanges = &range});
}

void Descriptors::create_sets(const std::vector<Binding>& bindings) {
  std::vector<VkDescriptorPoolSize> sizes;
  sizes.reserve(bindings.size());
  for (const Binding& binding : bindings) sizes.push_back({binding.type, binding.count()});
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
                                     .descriptorCount = binding.count(),
                                     .descriptorType = binding.type,
                                     .pImageInfo = binding.images.data(),
                                     .pBufferInfo = binding.buffers.data(),
                                     .pTexelBufferView = binding.texel_buffers.data()};
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
  }
}

void Descriptors::bind(VkCommandBuffer commands, VkPipelineBindPoint point,
                       const Words& dynamic_offsets) const {
  if (!sets_.empty()) {
    vkCmdBindDescriptorSets(commands, point, layout_, 0, count_of(sets_), sets_.data(),
                            count_of(dynamic_offsets), dynamic_offsets.data());
  }
  if (!push_constants_.empty()) {
    vkCmdPushConstants(commands, layout_, stages_, 0, bytes_of(push_constants_),
                       push_constants_.data());
  }
}

}  // namespace scoria::test
