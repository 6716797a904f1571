#include "layout.h"

#include <algorithm>

namespace scoria::pipestat {
namespace {

bool fits_combined_sampler(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ||
         type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

// Shaders compiled from HLSL often put a texture and its sampler on the same binding.
VkDescriptorType merge_types(VkDescriptorType a, VkDescriptorType b) {
  if (a == b) return a;
  if (fits_combined_sampler(a) && fits_combined_sampler(b)) {
    return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  }
  throw Rejection("invalid", "one binding has two descriptor types");
}

std::vector<SetBindings> merge_bindings(std::span<const Shader> shaders) {
  std::vector<SetBindings> sets;
  for (const Shader& shader : shaders) {
    for (const Descriptor& descriptor : shader.reflection.descriptors) {
      if (descriptor.set >= sets.size()) sets.resize(descriptor.set + 1);
      const VkDescriptorSetLayoutBinding unused{descriptor.binding, descriptor.type};
      auto& binding = sets[descriptor.set].try_emplace(descriptor.binding, unused).first->second;
      binding.descriptorType = merge_types(binding.descriptorType, descriptor.type);
      binding.descriptorCount = std::max(binding.descriptorCount, descriptor.count);
      binding.stageFlags |= shader.reflection.stage;
    }
  }
  return sets;
}

std::vector<OwnedSetLayout> create_sets(VkDevice device, std::span<const SetBindings> sets) {
  std::vector<OwnedSetLayout> layouts;
  for (const SetBindings& set : sets) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (const auto& [number, binding] : set) bindings.push_back(binding);
    const VkDescriptorSetLayoutCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = uint32_t(bindings.size()),
        .pBindings = bindings.data()};
    VkDescriptorSetLayout layout;
    check(vkCreateDescriptorSetLayout(device, &info, nullptr, &layout),
          "vkCreateDescriptorSetLayout");
    layouts.emplace_back(device, layout);
  }
  return layouts;
}

VkPushConstantRange merge_push_constants(std::span<const Shader> shaders) {
  VkPushConstantRange push{};
  for (const Shader& shader : shaders) {
    if (const uint32_t bytes = shader.reflection.push_constant_bytes) {
      push.stageFlags |= shader.reflection.stage;
      push.size = std::max(push.size, (bytes + 3) & ~3u);
    }
  }
  return push;
}

OwnedPipelineLayout create_layout(VkDevice device, const VkPushConstantRange& push,
                                  std::span<const OwnedSetLayout> sets) {
  std::vector<VkDescriptorSetLayout> handles;
  for (const OwnedSetLayout& set : sets) handles.push_back(set.get());
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = uint32_t(handles.size()),
                                        .pSetLayouts = handles.data(),
                                        .pushConstantRangeCount = push.size ? 1u : 0u,
                                        .pPushConstantRanges = &push};
  VkPipelineLayout layout;
  check(vkCreatePipelineLayout(device, &info, nullptr, &layout), "vkCreatePipelineLayout");
  return {device, layout};
}

}  // namespace

Layout::Layout(VkDevice device, std::span<const Shader> shaders)
    : bindings_(merge_bindings(shaders)),
      push_constants_(merge_push_constants(shaders)),
      sets_(create_sets(device, bindings_)),
      layout_(create_layout(device, push_constants_, sets_)) {}

}  // namespace scoria::pipestat
