// A compute pipeline together with its descriptor sets.
#pragma once

#include "vulkan/harness/descriptors.h"

namespace scoria::test {

struct SpecializationConstant {
  uint32_t id;
  uint32_t value;
};

// A shader module, with all that a pipeline needs to know of it.
class Stage {
 public:
  Stage(const Device& device, VkShaderStageFlagBits stage, const Words& code,
        const std::vector<SpecializationConstant>& constants);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  VkPipelineShaderStageCreateInfo info;

 private:
  Owned<VkShaderModule> module_;
  std::vector<VkSpecializationMapEntry> entries_;
  Words values_;
  VkSpecializationInfo constants_;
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
  VkPipelineLayout layout() const { return descriptors_.layout(); }
  VkDescriptorSet set(uint32_t index) const { return descriptors_.set(index); }

  // Binds the pipeline and the sets, and pushes the constants.
  void bind(VkCommandBuffer commands, const Words& dynamic_offsets = {}) const;
  // Dispatches, and waits.
  void run(uint32_t x, uint32_t y = 1, uint32_t z = 1) const;

 private:
  void create_pipeline(const ProgramInfo& info);

  const Device& device_;
  Descriptors descriptors_;
  Owned<VkPipeline> pipeline_;
};

Words read_words(const std::string& path);

}  // namespace scoria::test
