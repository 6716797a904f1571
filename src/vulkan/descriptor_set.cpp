#include "vulkan/descriptor_set.h"

#include <algorithm>

#include "util/bits.h"
#include "vulkan/api.h"
#include "vulkan/buffer.h"
#include "vulkan/device.h"

namespace scoria::vk {
namespace {

// Walks descriptors as updates do: past the end of one binding, it goes on in the next. The
// elements of an inline uniform block are its bytes.
class Cursor {
 public:
  Cursor(std::span<const SetBinding> bindings, uint32_t binding, uint32_t element)
      : binding_(std::partition_point(bindings.begin(), bindings.end(),
                                      [&](const auto& row) { return row.binding < binding; })),
        end_(bindings.end()),
        element_(element) {
    settle();
  }

  bool valid() const { return binding_ != end_; }
  const SetBinding& binding() const { return *binding_; }
  size_t element_size() const {
    return binding_->kind == DescriptorKind::inline_uniform_block ? 1 : binding_->stride;
  }
  // In the set's bytes, or among its dynamic buffers.
  size_t offset() const { return binding_->offset + element_ * element_size(); }

  void advance() {
    ++element_;
    settle();
  }

 private:
  void settle() {
    for (; valid() && element_ >= binding_->count; ++binding_) element_ -= binding_->count;
  }

  std::span<const SetBinding>::iterator binding_;
  std::span<const SetBinding>::iterator end_;
  uint32_t element_;
};

// A template's data may have any alignment.
template <typename T>
T read_unaligned(const std::byte* data) {
  T value;
  std::memcpy(&value, data, sizeof(T));  // NOLINT(bugprone-sizeof-expression): may be a handle.
  return value;
}

BufferRange read_buffer_info(const std::byte* data) {
  const auto info = read_unaligned<VkDescriptorBufferInfo>(data);
  return info.buffer ? Buffer::from(info.buffer)->range(info.offset, info.range) : BufferRange{};
}

// The bytes at the end of an element that hold a sampler.
size_t sampler_size(const Hardware& hardware, DescriptorKind kind) {
  const bool has_sampler =
      kind == DescriptorKind::sampler || kind == DescriptorKind::combined_image_sampler;
  return has_sampler ? hardware.descriptor_size(VK_DESCRIPTOR_TYPE_SAMPLER) : 0;
}

void write_view(const ViewDescriptors* view, DescriptorKind kind, std::span<std::byte> out) {
  const bool storage =
      kind == DescriptorKind::storage_image || kind == DescriptorKind::storage_texel_buffer;
  if (!view) return std::fill(out.begin(), out.end(), std::byte{0});
  std::memcpy(out.data(), view->descriptor(storage ? ImageAccess::storage : ImageAccess::sampled),
              out.size());
}

void write_image_info(const Hardware& hardware, const SetBinding& binding, const std::byte* data,
                      std::span<std::byte> out) {
  const auto info = read_unaligned<VkDescriptorImageInfo>(data);
  const std::span<std::byte> sampler = out.last(sampler_size(hardware, binding.kind));
  if (binding.kind != DescriptorKind::sampler) {
    write_view(ImageView::from(info.imageView), binding.kind,
               out.first(out.size() - sampler.size()));
  }
  if (!sampler.empty() && !binding.has_immutable_samplers && info.sampler) {
    std::memcpy(sampler.data(), Sampler::from(info.sampler)->descriptor().data(), sampler.size());
  }
}

void write_element(const Hardware& hardware, VkDescriptorType type, const SetBinding& binding,
                   const std::byte* data, std::span<std::byte> out) {
  switch (binding.kind) {
    case DescriptorKind::uniform_buffer:
    case DescriptorKind::storage_buffer:
      return hardware.write_buffer_descriptor(type, read_buffer_info(data), out.data());
    case DescriptorKind::uniform_texel_buffer:
    case DescriptorKind::storage_texel_buffer:
      return write_view(BufferView::from(read_unaligned<VkBufferView>(data)), binding.kind, out);
    case DescriptorKind::inline_uniform_block:
      out.front() = *data;
      return;
    default:
      return write_image_info(hardware, binding, data, out);
  }
}

}  // namespace

void Descriptors::write(const VkDescriptorUpdateTemplateEntry& entry, const void* data) const {
  const DescriptorKind kind = descriptor_kind(entry.descriptorType);
  if (kind == DescriptorKind::other) return;
  const size_t stride = kind == DescriptorKind::inline_uniform_block ? 1 : entry.stride;
  Cursor cursor(bindings, entry.dstBinding, entry.dstArrayElement);
  for (uint32_t i = 0; i < entry.descriptorCount; ++i, cursor.advance()) {
    if (!cursor.valid() || cursor.binding().kind != kind) return;
    const std::byte* element = static_cast<const std::byte*>(data) + entry.offset + i * stride;
    if (is_dynamic(kind)) {
      dynamic_buffers[cursor.offset()] = {entry.descriptorType, read_buffer_info(element)};
    } else {
      write_element(hardware, entry.descriptorType, cursor.binding(), element,
                    bytes.subspan(cursor.offset(), cursor.element_size()));
    }
  }
}

void Descriptors::write(const VkWriteDescriptorSet& update) const {
  const auto write_from = [&](const void* data, size_t stride) {
    if (!data) return;
    write({update.dstBinding, update.dstArrayElement, update.descriptorCount, update.descriptorType,
           0, stride},
          data);
  };
  switch (descriptor_kind(update.descriptorType)) {
    case DescriptorKind::uniform_buffer:
    case DescriptorKind::storage_buffer:
    case DescriptorKind::dynamic_uniform_buffer:
    case DescriptorKind::dynamic_storage_buffer:
      return write_from(update.pBufferInfo, sizeof(VkDescriptorBufferInfo));
    case DescriptorKind::uniform_texel_buffer:
    case DescriptorKind::storage_texel_buffer:
      return write_from(update.pTexelBufferView, sizeof(VkBufferView));
    case DescriptorKind::inline_uniform_block: {
      const auto* block = find_chained<VkWriteDescriptorSetInlineUniformBlock>(
          update.pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
      return write_from(block ? block->pData : nullptr, 1);
    }
    default:
      return write_from(update.pImageInfo, sizeof(VkDescriptorImageInfo));
  }
}

void Descriptors::write(VkDescriptorUpdateTemplate handle, const void* data) const {
  for (const auto& entry : UpdateTemplate::from(handle)->entries()) write(entry, data);
}

void Descriptors::write(std::span<const ImmutableSampler> samplers) const {
  const size_t size = sampler_size(hardware, DescriptorKind::sampler);
  for (const ImmutableSampler& sampler : samplers) {
    if (sampler.offset >= bytes.size()) return;
    std::memcpy(&bytes[sampler.offset], sampler.descriptor.data(), size);
  }
}

void Descriptors::copy_from(const Descriptors& source, const VkCopyDescriptorSet& copy) const {
  Cursor from(source.bindings, copy.srcBinding, copy.srcArrayElement);
  Cursor to(bindings, copy.dstBinding, copy.dstArrayElement);
  for (uint32_t i = 0; i < copy.descriptorCount; ++i, from.advance(), to.advance()) {
    if (!from.valid() || !to.valid() || from.binding().kind != to.binding().kind) return;
    const SetBinding& binding = to.binding();
    if (is_dynamic(binding.kind)) {
      dynamic_buffers[to.offset()] = source.dynamic_buffers[from.offset()];
    } else {
      const size_t kept = binding.has_immutable_samplers ? sampler_size(hardware, binding.kind) : 0;
      std::memmove(&bytes[to.offset()], &source.bytes[from.offset()], to.element_size() - kept);
    }
  }
}

VkResult DescriptorSet::init(const DescriptorSetLayout& layout, uint32_t variable_count,
                             const DescriptorMemory& memory) {
  memory_ = memory;
  std::fill(memory.host.begin(), memory.host.end(), std::byte{0});
  SCORIA_TRY(dynamic_buffers_.reserve(layout.dynamic_buffer_count()));
  for (uint32_t i = 0; i < layout.dynamic_buffer_count(); ++i) dynamic_buffers_.push_reserved({});
  SCORIA_TRY(bindings_.append(layout.bindings()));
  if (layout.has_variable_count()) {
    bindings_.back().count = std::min(variable_count, bindings_.back().count);
  }

  descriptors().write(layout.immutable_samplers());
  for (const SetBinding& binding : bindings_) {
    if (binding.kind != DescriptorKind::inline_uniform_block) continue;
    const BufferRange block{memory.address + binding.offset,
                            align_up(binding.count, device().description().buffer_alignment)};
    device().hardware().write_buffer_descriptor(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, block,
                                                &memory.host[binding.offset - binding.stride]);
  }
  return VK_SUCCESS;
}

Descriptors DescriptorSet::descriptors() {
  return {device().hardware(),
          bindings_.span(),
          memory_.host,
          {dynamic_buffers_.data(), dynamic_buffers_.size()}};
}

void api::UpdateDescriptorSets(VkDevice, uint32_t write_count, const VkWriteDescriptorSet* writes,
                               uint32_t copy_count, const VkCopyDescriptorSet* copies) {
  for (const VkWriteDescriptorSet& write : std::span(writes, write_count)) {
    DescriptorSet::from(write.dstSet)->descriptors().write(write);
  }
  for (const VkCopyDescriptorSet& copy : std::span(copies, copy_count)) {
    const Descriptors source = DescriptorSet::from(copy.srcSet)->descriptors();
    DescriptorSet::from(copy.dstSet)->descriptors().copy_from(source, copy);
  }
}

VkResult api::CreateDescriptorUpdateTemplate(VkDevice device,
                                             const VkDescriptorUpdateTemplateCreateInfo* info,
                                             const VkAllocationCallbacks* callbacks,
                                             VkDescriptorUpdateTemplate* handle) {
  return UpdateTemplate::create(device, callbacks, handle, *info);
}

void api::DestroyDescriptorUpdateTemplate(VkDevice, VkDescriptorUpdateTemplate handle,
                                          const VkAllocationCallbacks*) {
  UpdateTemplate::destroy(handle);
}

void api::UpdateDescriptorSetWithTemplate(VkDevice, VkDescriptorSet set,
                                          VkDescriptorUpdateTemplate handle, const void* data) {
  DescriptorSet::from(set)->descriptors().write(handle, data);
}

}  // namespace scoria::vk
