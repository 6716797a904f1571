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
  VkResult allocate(const DescriptorSetLayout& layout, VkDescriptorSet& handle);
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
  uint64_t size = 0;
  for (const VkDescriptorPoolSize& part : std::span(info.pPoolSizes, info.poolSizeCount)) {
    if (is_dynamic(descriptor_kind(part.type))) continue;
    size += uint64_t{part.descriptorCount} * device().hardware().descriptor_size(part.type);
  }
  if (size != 0) SCORIA_TRY(device().command_memory().allocate(size, memory_));
  return offsets_.reset(0, size);
}

VkResult DescriptorPool::allocate(const DescriptorSetLayout& layout, VkDescriptorSet& handle) {
  if (sets_left_ == 0) return VK_ERROR_OUT_OF_POOL_MEMORY;
  DescriptorMemory memory;
  SCORIA_TRY(take_memory(layout.size(), memory));
  const VkResult result = DescriptorSet::create_in(device(), allocator(), &handle, layout, memory);
  if (result != VK_SUCCESS) {
    return_memory(memory.address, layout.size());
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
  for (uint32_t i = 0; i < info->descriptorSetCount; ++i) {
    const DescriptorSetLayout& layout = *DescriptorSetLayout::from(info->pSetLayouts[i]);
    if (const VkResult result = pool.allocate(layout, sets[i]); result != VK_SUCCESS) {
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
