// The pipeline layout that a set of shaders implies.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "reflect.h"
#include "vulkan_util.h"

namespace scoria::pipestat {

using SetBindings = std::map<uint32_t, VkDescriptorSetLayoutBinding>;

class Layout {
 public:
  Layout(VkDevice device, std::span<const Shader> shaders);

  VkPipelineLayout handle() const { return layout_.get(); }
  VkDescriptorSetLayout set(uint32_t number) const { return sets_[number].get(); }
  const std::vector<SetBindings>& bindings() const { return bindings_; }
  const VkPushConstantRange& push_constants() const { return push_constants_; }

 private:
  std::vector<SetBindings> bindings_;
  VkPushConstantRange push_constants_;
  std::vector<OwnedSetLayout> sets_;
  OwnedPipelineLayout layout_;
};

}  // namespace scoria::pipestat
