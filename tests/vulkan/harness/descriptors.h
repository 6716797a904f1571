// A pipeline layout, with its descriptor sets and push constants filled in.
#pragma once

#include "vulkan/harness/buffer.h"

namespace scoria::test {

template <typename Item>
uint32_t count_of(const std::vector<Item>& items) {
  return static_cast<uint32_t>(items.size());
}

template <typename Item>
uint32_t bytes_of(const std::vector<Item>& items) {
  return static_cast<uint32_t>(items.size() * sizeof(Item));
}

struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  std::vector<VkDescriptorBufferInfo> buffers;
  std::vector<VkDescriptorImageInfo> images;
  std::vector<VkBufferView> texel_buffers;
  std::vector<VkSampler> immutable_samplers;

  uint32_t count() const { return count_of(buffers) + count_of(images) + count_of(texel_buffers); }
};

// Whole storage buffers at the bindings 0, 1 and so on of set 0.
std::vector<Binding> storage_bindings(const std::vector<VkBuffer>& buffers);

class Descriptors {
 public:
  Descriptors(const Device& device, VkShaderStageFlags stages, const std::vector<Binding>& bindings,
              Words push_constants);

  VkPipelineLayout layout() const { return layout_; }
  VkDescriptorSet set(uint32_t index) const { return sets_[index]; }

  // Binds the sets, and pushes the constants.
  void bind(VkCommandBuffer commands, VkPipelineBindPoint point,
            const Words& dynamic_offsets = {}) const;

 private:
  void create_layouts(const std::vector<Binding>& bindings);
  void create_sets(const std::vector<Binding>& bindings);

  const Device& device_;
  VkShaderStageFlags stages_;
  Words push_constants_;
  std::vector<Owned<VkDescriptorSetLayout>> set_layouts_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkDescriptorPool> pool_;
  std::vector<VkDescriptorSet> sets_;
};

}  // namespace scoria::test
