#pragma once

#include <cstddef>
#include <span>

#include "vulkan/descriptor_set_layout.h"
#include "vulkan/encoder.h"
#include "vulkan/list.h"
#include "vulkan/object.h"

namespace scoria::vk {

// A set's part of its pool's GPU memory.
struct DescriptorMemory {
  uint64_t address = 0;
  std::span<std::byte> host;
};

class DescriptorSet : public DeviceObject<DescriptorSet, VkDescriptorSet>,
                      public ListLink<DescriptorSet> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const DescriptorSetLayout& layout, const DescriptorMemory& memory);

  uint64_t address() const { return memory_.address; }
  uint64_t size() const { return memory_.host.size(); }
  std::span<const DynamicBuffer> dynamic_buffers() const { return dynamic_buffers_.span(); }

  // Writes from the application's structs, which lie where the entry says in `data`.
  void write(const VkDescriptorUpdateTemplateEntry& entry, const void* data);
  void copy_from(const DescriptorSet& source, const VkCopyDescriptorSet& copy);

 private:
  DescriptorMemory memory_;
  HostVec<BindingLayout> bindings_{allocator()};
  HostVec<DynamicBuffer> dynamic_buffers_{allocator()};
};

}  // namespace scoria::vk
