#include <algorithm>

#include "vulkan/api.h"
#include "vulkan/descriptor_set.h"
#include "vulkan/device.h"
#include "vulkan/range_allocator.h"

namespace scoria::vk {
namespace {

class DescriptorPool : public DeviceObject<DescriptorPool, VkDescriptorPool> {
 public:
  using DeviceObject::DeviceObject;
  ~DescriptorPool() {
    reset();
    device().command_memory().release(memory_);
  }

  VkResult init(const VkDescriptorPoolCreateInfo& info);
  VkResult allocate(const DescriptorSetLayout& layout, uint32_t variable_count,
                    VkDescriptorSet& handle);
  void release(std::span<const VkDescriptorSet> handles);
  void reset();

 private:
  VkResult take_memory(uint64_t size, DescriptorMemory& memory);
  void return_memory(uint64_t address, uint64_t size);

  Suballocation memory_;
  RangeAllocator offsets_{allocator()};
  List<DescriptorSet> sets_;
  uint32_t sets_left_ = 0;
};

VkResult DescriptorPool::init(const VkDescriptorPoolCreateInfo& info) {
  sets_left_ = info.maxSets;
  const Hardware& hardware = device().hardware();
  uint64_t size = 0;
  for (const VkDescriptorPoolSize& part : std::span(info.pPoolSizes, info.poolSizeCount)) {
    const DescriptorKind kind = descriptor_kind(part.type);
    if (is_dynamic(kind)) continue;
    const bool in_bytes = kind == DescriptorKind::inline_uniform_block;
    size += uint64_t{part.descriptorCount} * (in_bytes ? 1 : hardware.descriptor_size(part.type));
  }
  if (const auto* blocks = find_chained<VkDescriptorPoolInlineUniformBlockCreateInfo>(
          info.pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO)) {
    size += uint64_t{blocks->maxInlineUniformBlockBindings} *
            (hardware.descriptor_size(VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) +
             device().description().buffer_alignment);
  }
  if (size != 0) SCORIA_TRY(device().command_memory().allocate(size, memory_));
  return offsets_.reset(0, size);
}

VkResult DescriptorPool::allocate(const DescriptorSetLayout& layout, uint32_t variable_count,
                                  VkDescriptorSet& handle) {
  if (sets_left_ == 0) return VK_ERROR_OUT_OF_POOL_MEMORY;
  DescriptorMemory memory;
  SCORIA_TRY(take_memory(layout.size(variable_count), memory));
  const VkResult result =
      DescriptorSet::create_in(device(), allocator(), &handle, layout, variable_count, memory);
  if (result != VK_SUCCESS) {
    return_memory(memory.address, memory.host.size());
    return result;
  }
  sets_.push_back(DescriptorSet::from(handle));
  --sets_left_;
  return VK_SUCCESS;
}

void DescriptorPool::release(std::span<const VkDescriptorSet> handles) {
  for (VkDescriptorSet handle : handles) {
    DescriptorSet* set = DescriptorSet::from(handle);
    if (!set) continue;
    return_memory(set->address(), set->size());
    sets_.remove(set);
    ++sets_left_;
    DescriptorSet::destroy(handle);
  }
}

void DescriptorPool::reset() {
  while (DescriptorSet* set = sets_.front()) {
    VkDescriptorSet handle = set->handle();
    release({&handle, 1});
  }
}

VkResult DescriptorPool::take_memory(uint64_t size, DescriptorMemory& memory) {
  if (size == 0) return VK_SUCCESS;
  if (size > offsets_.free_size()) return VK_ERROR_OUT_OF_POOL_MEMORY;
  uint64_t offset = 0;
  const VkResult result = offsets_.allocate(size, offset);
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY) return VK_ERROR_FRAGMENTED_POOL;
  memory = {memory_.address + offset, {memory_.host + offset, size}};
  return result;
}

void DescriptorPool::return_memory(uint64_t address, uint64_t size) {
  if (size != 0) offsets_.release(address - memory_.address, size);
}

}  // namespace

VkResult api::CreateDescriptorPool(VkDevice device, const VkDescriptorPoolCreateInfo* info,
                                   const VkAllocationCallbacks* callbacks, VkDescriptorPool* pool) {
  return DescriptorPool::create(device, callbacks, pool, *info);
}

void api::DestroyDescriptorPool(VkDevice, VkDescriptorPool pool, const VkAllocationCallbacks*) {
  DescriptorPool::destroy(pool);
}

VkResult api::ResetDescriptorPool(VkDevice, VkDescriptorPool pool, VkDescriptorPoolResetFlags) {
  DescriptorPool::from(pool)->reset();
  return VK_SUCCESS;
}

VkResult api::AllocateDescriptorSets(VkDevice, const VkDescriptorSetAllocateInfo* info,
                                     VkDescriptorSet* sets) {
  DescriptorPool& pool = *DescriptorPool::from(info->descriptorPool);
  const auto* variable = find_chained<VkDescriptorSetVariableDescriptorCountAllocateInfo>(
      info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO);
  for (uint32_t i = 0; i < info->descriptorSetCount; ++i) {
    const uint32_t count =
        variable && i < variable->descriptorSetCount ? variable->pDescriptorCounts[i] : 0;
    const DescriptorSetLayout& layout = *DescriptorSetLayout::from(info->pSetLayouts[i]);
    if (const VkResult result = pool.allocate(layout, count, sets[i]); result != VK_SUCCESS) {
      pool.release({sets, i});
      std::fill_n(sets, info->descriptorSetCount, VK_NULL_HANDLE);
      return result;
    }
  }
  return VK_SUCCESS;
}

VkResult api::FreeDescriptorSets(VkDevice, VkDescriptorPool pool, uint32_t count,
                                 const VkDescriptorSet* sets) {
  DescriptorPool::from(pool)->release({sets, count});
  return VK_SUCCESS;
}

}  // namespace scoria::vk
