// A compute pipeline together with its descriptor sets.
#pragma once

#include "vulkan/harness/buffer.h"

namespace scoria::test {

struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  std::vector<VkDescriptorBufferInfo> buffers;
};

// Whole storage buffers at the bindings 0, 1 and so on of set 0.
std::vector<Binding> storage_bindings(const std::vector<VkBuffer>& buffers);

struct SpecializationConstant {
  uint32_t id;
  uint32_t value;
};

struct ProgramInfo {
  Words code;
  std::vector<Binding> bindings;
  std::vector<SpecializationConstant> constants;
  Words push_constants;
  const char* entry_point = "main";
  VkPipelineCreateFlags flags = 0;
  const void* stage_chain = nullptr;
};

class Program {
 public:
  Program(const Device& device, const ProgramInfo& info);

  VkPipeline pipeline() const { return pipeline_; }
  VkPipelineLayout layout() const { return layout_; }
  VkDescriptorSet set(uint32_t index) const { return sets_[index]; }

  // Binds the pipeline and the sets, and pushes the constants.
  void bind(VkCommandBuffer commands, const Words& dynamic_offsets = {}) const;
  // Dispatches, and waits.
  void run(uint32_t x, uint32_t y = 1, uint32_t z = 1) const;

 private:
  void create_layouts(const std::vector<Binding>& bindings);
  void create_sets(const std::vector<Binding>& bindings);
  void create_pipeline(const ProgramInfo& info);

  const Device& device_;
  Words push_constants_;
  std::vector<Owned<VkDescriptorSetLayout>> set_layouts_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkDescriptorPool> pool_;
  std::vector<VkDescriptorSet> sets_;
  Owned<VkPipeline> pipeline_;
};

Words read_words(const std::string& path);

}  // namespace scoria::test
