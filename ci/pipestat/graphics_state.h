// Fixed-function state for a vertex and fragment pair: depth-tested, unculled triangles from one
// interleaved buffer of 32-bit attributes, blended only if the shader has a second source.
#pragma once

#include <span>
#include <vector>

#include "reflect.h"
#include "vulkan_util.h"

namespace scoria::pipestat {

class GraphicsState {
 public:
  GraphicsState(VkDevice device, const Reflection& vertex, const Reflection& fragment);

  OwnedPipeline create_pipeline(std::span<const VkPipelineShaderStageCreateInfo> stages,
                                VkPipelineLayout layout, VkPipelineCreateFlags flags) const;
  VkRenderPass render_pass() const { return render_pass_.get(); }

 private:
  VkDevice device_;
  OwnedRenderPass render_pass_;
  VkVertexInputBindingDescription binding_{};
  std::vector<VkVertexInputAttributeDescription> attributes_;
  std::vector<VkPipelineColorBlendAttachmentState> blends_;
};

}  // namespace scoria::pipestat
