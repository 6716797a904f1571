#pragma once

#include <cstddef>
#include <span>

#include "vulkan/descriptor_set_layout.h"
#include "vulkan/encoder.h"
#include "vulkan/list.h"
#include "vulkan/object.h"

namespace scoria::vk {

// The content of a set, or of pushed descriptors. It owns nothing.
struct Descriptors {
  const Hardware& hardware;
  std::span<const SetBinding> bindings;
  std::span<std::byte> bytes;
  std::span<DynamicBuffer> dynamic_buffers;

  // Writes from the application's structs, which lie where the entry says in `data`.
  void write(const VkDescriptorUpdateTemplateEntry& entry, const void* data) const;
  void write(const VkWriteDescriptorSet& update) const;
  void write(VkDescriptorUpdateTemplate handle, const void* data) const;
  // Leaves out those past the end of a variable binding.
  void write(std::span<const ImmutableSampler> samplers) const;
  void copy_from(const Descriptors& source, const VkCopyDescriptorSet& copy) const;
};

// A set's part of its pool's GPU memory.
struct DescriptorMemory {
  uint64_t address = 0;
  std::span<std::byte> host;
};

class DescriptorSet : public DeviceObject<DescriptorSet, VkDescriptorSet>,
                      public ListLink<DescriptorSet> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const DescriptorSetLayout& layout, uint32_t variable_count,
                const DescriptorMemory& memory);

  uint64_t address() const { return memory_.address; }
  uint64_t size() const { return memory_.host.size(); }
  std::span<const DynamicBuffer> dynamic_buffers() const { return dynamic_buffers_.span(); }
  Descriptors descriptors();

 private:
  DescriptorMemory memory_;
  HostVec<SetBinding> bindings_{allocator()};
  HostVec<DynamicBuffer> dynamic_buffers_{allocator()};
};

class UpdateTemplate : public DeviceObject<UpdateTemplate, VkDescriptorUpdateTemplate> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkDescriptorUpdateTemplateCreateInfo& info) {
    bind_point_ = info.pipelineBindPoint;
    return entries_.append({info.pDescriptorUpdateEntries, info.descriptorUpdateEntryCount});
  }

  std::span<const VkDescriptorUpdateTemplateEntry> entries() const { return entries_.span(); }
  // Of a template that pushes.
  VkPipelineBindPoint bind_point() const { return bind_point_; }

 private:
  HostVec<VkDescriptorUpdateTemplateEntry> entries_{allocator()};
  VkPipelineBindPoint bind_point_ = VK_PIPELINE_BIND_POINT_COMPUTE;
};

}  // namespace scoria::vk
