// A pipeline as the application described it, without handles and for no GPU in particular.
#pragma once

#include <vulkan/vulkan_core.h>

#include <string>
#include <vector>

#include "compiler/request.h"

namespace scoria::capture {

struct Shader {
  Stage stage = Stage::compute;
  std::string entry_point;
  std::vector<Specialization> specializations;
  std::vector<uint32_t> words;
};

struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;
  DescriptorKind kind = DescriptorKind::other;
  uint32_t count = 0;
};

struct VertexBuffer {
  VkVertexInputBindingDescription description = {};
  uint32_t divisor = 1;
};

// The state that can reach a shader's code: no viewports, and no depth or stencil tests.
struct Graphics {
  std::vector<VkDynamicState> dynamic_states;
  std::vector<VertexBuffer> vertex_buffers;
  std::vector<VkVertexInputAttributeDescription> attributes;

  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  VkPolygonMode polygon_mode = VK_POLYGON_MODE_FILL;
  bool discards = false;

  uint32_t samples = 1;
  float min_sample_shading = 0;  // 0 if sample shading is off.
  bool alpha_to_coverage = false;
  bool alpha_to_one = false;

  uint32_t view_mask = 0;
  VkFormat depth_format = VK_FORMAT_UNDEFINED;
  VkFormat stencil_format = VK_FORMAT_UNDEFINED;
  std::array<VkFormat, kMaxColorTargets> color_formats = {};
  std::array<VkPipelineColorBlendAttachmentState, kMaxColorTargets> blends = {};
  bool has_logic_op = false;
  VkLogicOp logic_op = VK_LOGIC_OP_COPY;
};

struct Pipeline {
  std::vector<Shader> shaders;
  std::vector<Binding> bindings;
  bool robust_buffer_access = false;
  bool dispatch_base = false;
  uint32_t subgroup_size = 0;  // 0 unless one is required.
  Graphics graphics;

  bool is_compute() const { return shaders.front().stage == Stage::compute; }
};

}  // namespace scoria::capture
