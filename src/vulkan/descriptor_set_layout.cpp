#include "vulkan/descriptor_set_layout.h"

#include <algorithm>

#include "util/bits.h"
#include "vulkan/api.h"
#include "vulkan/device.h"

namespace scoria::vk {
namespace {

// Null if no binding has a variable count.
const VkDescriptorSetLayoutBinding* find_variable(const VkDescriptorSetLayoutCreateInfo& info) {
  const auto* flags = find_chained<VkDescriptorSetLayoutBindingFlagsCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
  for (uint32_t i = 0; flags && i < flags->bindingCount; ++i) {
    if (flags->pBindingFlags[i] & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT) {
      return &info.pBindings[i];
    }
  }
  return nullptr;
}

bool is_inline(const VkDescriptorSetLayoutBinding& binding) {
  return binding.descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
}

// How many more descriptors the set could have. Negative if it is beyond a limit.
int64_t spare_descriptors(const Device& device, const VkDescriptorSetLayoutCreateInfo& info) {
  const Properties& limits = device.description().properties;
  int64_t spare = limits.maxPerSetDescriptors;
  int64_t spare_dynamic = kMaxDynamicBuffers;
  int64_t spare_inline = limits.maxInlineUniformTotalSize;
  for (const VkDescriptorSetLayoutBinding& binding : std::span(info.pBindings, info.bindingCount)) {
    const uint32_t count = binding.descriptorCount;
    if (is_inline(binding) && count > limits.maxInlineUniformBlockSize) return -1;
    if (is_inline(binding)) spare_inline -= count;
    if (is_dynamic(descriptor_kind(binding.descriptorType))) spare_dynamic -= count;
    spare -= is_inline(binding) ? 1 : count;
  }
  return spare_dynamic < 0 || spare_inline < 0 ? -1 : spare;
}

}  // namespace

VkResult DescriptorSetLayout::init(const VkDescriptorSetLayoutCreateInfo& info) {
  placer_ = SetPlacer(device().description().buffer_alignment);
  if (spare_descriptors(device(), info) < 0) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  const VkDescriptorSetLayoutBinding* variable = find_variable(info);
  has_variable_count_ = variable && variable->descriptorCount != 0;
  is_pushed_ = info.flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;

  HostVec<VkDescriptorSetLayoutBinding> sorted(allocator().temporary());
  SCORIA_TRY(sorted.append({info.pBindings, info.bindingCount}));
  std::sort(sorted.begin(), sorted.end(),
            [](const auto& a, const auto& b) { return a.binding < b.binding; });
  for (const VkDescriptorSetLayoutBinding& binding : sorted) {
    if (binding.descriptorCount != 0) SCORIA_TRY(place(binding));
  }
  return VK_SUCCESS;
}

VkResult DescriptorSetLayout::place(const VkDescriptorSetLayoutBinding& info) {
  const Hardware& hardware = device().hardware();
  SetBinding binding{placer_.place(info.binding, descriptor_kind(info.descriptorType),
                                   info.descriptorCount,
                                   hardware.descriptor_size(info.descriptorType))};
  binding.has_immutable_samplers = (binding.kind == DescriptorKind::sampler ||
                                    binding.kind == DescriptorKind::combined_image_sampler) &&
                                   info.pImmutableSamplers;
  const uint32_t sampler_size = hardware.descriptor_size(VK_DESCRIPTOR_TYPE_SAMPLER);
  for (uint32_t i = 0; binding.has_immutable_samplers && i < binding.count; ++i) {
    SCORIA_TRY(samplers_.push_back({placer_.end_of(binding, i + 1) - sampler_size,
                                    Sampler::from(info.pImmutableSamplers[i])->descriptor()}));
  }
  return bindings_.push_back(binding);
}

uint32_t DescriptorSetLayout::size(uint32_t variable_count) const {
  if (!has_variable_count_) return placer_.size();
  const SetBinding& last = bindings().back();
  return placer_.end_of(last, std::min(variable_count, last.count));
}

VkResult api::CreateDescriptorSetLayout(VkDevice device,
                                        const VkDescriptorSetLayoutCreateInfo* info,
                                        const VkAllocationCallbacks* callbacks,
                                        VkDescriptorSetLayout* layout) {
  return DescriptorSetLayout::create(device, callbacks, layout, *info);
}

void api::DestroyDescriptorSetLayout(VkDevice, VkDescriptorSetLayout layout,
                                     const VkAllocationCallbacks*) {
  DescriptorSetLayout::destroy(layout);
}

void api::GetDescriptorSetLayoutSupport(VkDevice handle,
                                        const VkDescriptorSetLayoutCreateInfo* info,
                                        VkDescriptorSetLayoutSupport* support) {
  const Device& device = *Device::from(handle);
  const int64_t spare = spare_descriptors(device, *info);
  support->supported = spare >= 0;
  auto* out = find_chained<VkDescriptorSetVariableDescriptorCountLayoutSupport>(
      support->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_LAYOUT_SUPPORT);
  if (!out) return;
  out->maxVariableDescriptorCount = 0;
  if (const VkDescriptorSetLayoutBinding* variable = find_variable(*info); variable && spare >= 0) {
    out->maxVariableDescriptorCount =
        is_inline(*variable) ? device.description().properties.maxInlineUniformBlockSize
                             : low_word(spare) + variable->descriptorCount;
  }
}

}  // namespace scoria::vk
