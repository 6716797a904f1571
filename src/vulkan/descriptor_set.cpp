#include "vulkan/descriptor_set.h"

#include <algorithm>

#include "vulkan/api.h"
#include "vulkan/buffer.h"
#include "vulkan/device.h"

namespace scoria::vk {
namespace {

// Walks descriptors as updates do: past the end of one binding, it goes on in the next.
class Cursor {
 public:
  Cursor(std::span<const BindingLayout> bindings, uint32_t binding, uint32_t element)
      : binding_(std::partition_point(bindings.begin(), bindings.end(),
                                      [&](const auto& row) { return row.binding < binding; })),
        end_(bindings.end()),
        element_(element) {
    settle();
  }

  bool valid() const { return binding_ != end_; }
  const BindingLayout& binding() const { return *binding_; }
  // In the set's bytes, or among its dynamic buffers.
  size_t offset() const { return binding_->offset + size_t{element_} * binding_->stride; }

  void advance() {
    ++element_;
    settle();
  }

 private:
  void settle() {
    for (; valid() && element_ >= binding_->count; ++binding_) element_ -= binding_->count;
  }

  std::span<const BindingLayout>::iterator binding_;
  std::span<const BindingLayout>::iterator end_;
  uint32_t element_;
};

BufferRange read_buffer_info(const std::byte* data) {
  VkDescriptorBufferInfo info;
  std::memcpy(&info, data, sizeof(info));
  return info.buffer ? Buffer::from(info.buffer)->range(info.offset, info.range) : BufferRange{};
}

}  // namespace

VkResult DescriptorSet::init(const DescriptorSetLayout& layout, const DescriptorMemory& memory) {
  memory_ = memory;
  std::fill(memory.host.begin(), memory.host.end(), std::byte{0});
  SCORIA_TRY(dynamic_buffers_.reserve(layout.dynamic_buffer_count()));
  for (uint32_t i = 0; i < layout.dynamic_buffer_count(); ++i) dynamic_buffers_.push_reserved({});
  return bindings_.append(layout.bindings());
}

void DescriptorSet::write(const VkDescriptorUpdateTemplateEntry& entry, const void* data) {
  const DescriptorKind kind = descriptor_kind(entry.descriptorType);
  if (kind == DescriptorKind::other) return;
  Cursor cursor(bindings_.span(), entry.dstBinding, entry.dstArrayElement);
  for (uint32_t i = 0; i < entry.descriptorCount; ++i, cursor.advance()) {
    if (!cursor.valid() || cursor.binding().kind != kind) return;
    const BufferRange range =
        read_buffer_info(static_cast<const std::byte*>(data) + entry.offset + i * entry.stride);
    if (is_dynamic(kind)) {
      dynamic_buffers_[cursor.offset()] = {entry.descriptorType, range};
    } else {
      device().hardware().write_buffer_descriptor(entry.descriptorType, range,
                                                  &memory_.host[cursor.offset()]);
    }
  }
}

void DescriptorSet::copy_from(const DescriptorSet& source, const VkCopyDescriptorSet& copy) {
  Cursor from(source.bindings_.span(), copy.srcBinding, copy.srcArrayElement);
  Cursor to(bindings_.span(), copy.dstBinding, copy.dstArrayElement);
  for (uint32_t i = 0; i < copy.descriptorCount; ++i, from.advance(), to.advance()) {
    if (!from.valid() || !to.valid() || from.binding().kind != to.binding().kind) return;
    if (is_dynamic(to.binding().kind)) {
      dynamic_buffers_[to.offset()] = source.dynamic_buffers_[from.offset()];
    } else {
      std::memmove(&memory_.host[to.offset()], &source.memory_.host[from.offset()],
                   std::min(to.binding().stride, from.binding().stride));
    }
  }
}

void api::UpdateDescriptorSets(VkDevice, uint32_t write_count, const VkWriteDescriptorSet* writes,
                               uint32_t copy_count, const VkCopyDescriptorSet* copies) {
  for (const VkWriteDescriptorSet& write : std::span(writes, write_count)) {
    DescriptorSet::from(write.dstSet)
        ->write({.dstBinding = write.dstBinding,
                 .dstArrayElement = write.dstArrayElement,
                 .descriptorCount = write.descriptorCount,
                 .descriptorType = write.descriptorType,
                 .stride = sizeof(VkDescriptorBufferInfo)},
                write.pBufferInfo);
  }
  for (const VkCopyDescriptorSet& copy : std::span(copies, copy_count)) {
    DescriptorSet::from(copy.dstSet)->copy_from(*DescriptorSet::from(copy.srcSet), copy);
  }
}

}  // namespace scoria::vk
