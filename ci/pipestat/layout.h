// The pipeline layout that a set of shaders implies.
#pragma once

#include <span>
#include <vector>

#include "reflect.h"
#include "vulkan_util.h"

namespace scoria::pipestat {

class Layout {
 public:
  Layout(VkDevice device, std::span<const Shader> shaders);

  VkPipelineLayout handle() const { return layout_.get(); }

 private:
  std::vector<OwnedSetLayout> sets_;
  OwnedPipelineLayout layout_;
};

}  // namespace scoria::pipestat
