#include "vulkan/pipeline_layout.h"

#include "util/text.h"
#include "vulkan/api.h"
#include "vulkan/device.h"

namespace scoria::vk {

VkResult PipelineLayout::init(const VkPipelineLayoutCreateInfo& info) {
  const auto refuse = [&](uint32_t count, std::string_view what, uint32_t limit) {
    device().report_error(
        VK_OBJECT_TYPE_DEVICE, device(),
        fmt::format("vkCreatePipelineLayout: {} {} exceed the limit of {}", count, what, limit));
    return VK_ERROR_UNKNOWN;
  };
  const uint32_t most_sets = device().description().properties.maxBoundDescriptorSets;
  if (info.setLayoutCount > most_sets) {
    return refuse(info.setLayoutCount, "descriptor sets", most_sets);
  }

  size_t binding_count = 0;
  for (VkDescriptorSetLayout handle : std::span(info.pSetLayouts, info.setLayoutCount)) {
    if (handle) binding_count += DescriptorSetLayout::from(handle)->bindings().size();
  }
  SCORIA_TRY(bindings_.reserve(binding_count));
  for (uint32_t i = 0; i < info.setLayoutCount; ++i) {
    const DescriptorSetLayout* layout = DescriptorSetLayout::from(info.pSetLayouts[i]);
    if (!layout) continue;
    for (const BindingLayout& binding : layout->bindings()) bindings_.push_reserved(binding);
    sets_[i] = {.bindings = bindings_.span().last(layout->bindings().size()),
                .first_dynamic_buffer = dynamic_buffer_count_};
    dynamic_buffer_count_ += layout->dynamic_buffer_count();
    if (!layout->is_pushed()) continue;
    SCORIA_TRY(pushed_bindings_.append(layout->bindings()));
    SCORIA_TRY(pushed_samplers_.append(layout->immutable_samplers()));
    pushed_size_ = layout->size(0);
  }

  if (dynamic_buffer_count_ > kMaxDynamicBuffers) {
    return refuse(dynamic_buffer_count_, "dynamic buffers", kMaxDynamicBuffers);
  }
  return VK_SUCCESS;
}

VkResult api::CreatePipelineLayout(VkDevice device, const VkPipelineLayoutCreateInfo* info,
                                   const VkAllocationCallbacks* callbacks,
                                   VkPipelineLayout* layout) {
  return PipelineLayout::create(device, callbacks, layout, *info);
}

void api::DestroyPipelineLayout(VkDevice, VkPipelineLayout layout, const VkAllocationCallbacks*) {
  PipelineLayout::destroy(layout);
}

}  // namespace scoria::vk
