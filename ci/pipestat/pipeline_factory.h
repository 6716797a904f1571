// Creates the same pipeline repeatedly, with everything but the compilation prepared beforehand.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "graphics_state.h"
#include "layout.h"

namespace scoria::pipestat {

class PipelineFactory {
 public:
  // `shaders` is one compute shader, or a vertex then a fragment shader; it must outlive this.
  PipelineFactory(VkDevice device, std::span<const Shader> shaders);

  // Creates the shader modules and the pipeline, without a pipeline cache.
  OwnedPipeline create(VkPipelineCreateFlags flags) const;

  const Layout& layout() const { return layout_; }
  // Null for a compute pipeline.
  VkRenderPass render_pass() const { return graphics_ ? graphics_->render_pass() : nullptr; }

 private:
  OwnedPipeline create_compute(VkPipelineShaderStageCreateInfo stage,
                               VkPipelineCreateFlags flags) const;

  VkDevice device_;
  std::span<const Shader> shaders_;
  Layout layout_;
  std::optional<GraphicsState> graphics_;
  std::vector<VkSpecializationMapEntry> constant_entries_;
  std::vector<uint32_t> constant_values_;
};

}  // namespace scoria::pipestat
