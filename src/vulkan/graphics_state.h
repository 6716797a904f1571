// All that a draw depends on besides its shaders and descriptors, as plain data. It is the same
// whether it came from the pipeline or was set dynamically.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>

#include "compiler/graphics_key.h"
#include "vulkan/vendor.h"

namespace scoria::vk {

constexpr uint32_t kMaxVertexBindings = 32;
constexpr uint32_t kMaxViewports = 16;

// Those of the attachments. VK_FORMAT_UNDEFINED where there is none.
struct TargetFormats {
  std::array<VkFormat, kMaxColorTargets> colors = {};
  VkFormat depth_stencil = VK_FORMAT_UNDEFINED;
  bool has_depth = false;  // A combined format may be attached for one aspect.
  bool has_stencil = false;
  uint32_t samples = 1;  // Of rasterisation and of every attachment, at the standard locations.
};

struct VertexInput {
  struct Attribute {
    VkFormat format = VK_FORMAT_UNDEFINED;  // Where the location has none.
    uint32_t binding = 0;
    uint32_t offset = 0;
  };
  struct Binding {
    bool per_instance = false;
    uint32_t divisor = 1;  // Other than 1 only with VK_EXT_vertex_attribute_divisor.
  };

  std::array<Attribute, kMaxVertexAttributes> attributes = {};  // By location.
  std::array<Binding, kMaxVertexBindings> bindings = {};
};

struct VertexBuffer {
  BufferRange range;  // All zero if none is bound.
  uint32_t stride = 0;
};

struct IndexBuffer {
  BufferRange range;
  uint32_t index_bytes = 2;
};

struct InputAssembly {
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  bool primitive_restart = false;
};

// The scissors come as the application gave them, so they may reach past the framebuffer.
struct Viewports {
  uint32_t count = 1;
  std::array<VkViewport, kMaxViewports> viewports = {};
  std::array<VkRect2D, kMaxViewports> scissors = {};
};

struct Rasterizer {
  bool discard = false;
  bool depth_clamp = false;
  bool depth_clip = true;
  bool depth_from_minus_one = false;  // VK_EXT_depth_clip_control.
  bool last_vertex_provokes = false;  // VK_EXT_provoking_vertex.
  VkPolygonMode polygon_mode = VK_POLYGON_MODE_FILL;
  VkCullModeFlags cull_mode = VK_CULL_MODE_NONE;
  VkFrontFace front_face = VK_FRONT_FACE_COUNTER_CLOCKWISE;
  float line_width = 1;
  bool depth_bias = false;
  float depth_bias_constant = 0;
  float depth_bias_clamp = 0;
  float depth_bias_slope = 0;
};

struct Multisample {
  uint32_t sample_mask = UINT32_MAX;
  bool alpha_to_coverage = false;
  bool alpha_to_one = false;
};

// The tests of an aspect that is not attached are off, and so is a write without its test.
struct DepthStencil {
  bool depth_test = false;
  bool depth_write = false;
  VkCompareOp depth_compare = VK_COMPARE_OP_ALWAYS;
  bool bounds_test = false;
  float min_bound = 0;
  float max_bound = 1;
  bool stencil_test = false;
  VkStencilOpState front = {};
  VkStencilOpState back = {};
};

// A target that is not attached has a write mask of 0. Blending is off for integer targets, and
// for all while the logic op is on.
struct Blend {
  std::array<VkPipelineColorBlendAttachmentState, kMaxColorTargets> targets = {};
  bool logic_op_enable = false;
  bool resolves = false;  // Target 0 into target 1, where Hardware::resolves_by_blending().
  VkLogicOp logic_op = VK_LOGIC_OP_COPY;
  std::array<float, 4> constants = {};
};

// The members of GraphicsState.
enum class StateGroup : uint8_t {
  formats,
  vertex_input,
  vertex_buffers,
  index_buffer,
  input_assembly,
  viewports,
  rasterizer,
  multisample,
  depth_stencil,
  blend,
  counts_samples,
};

// At first it holds all.
struct StateGroups {
  uint32_t bits = UINT32_MAX;

  template <typename... Groups>
  constexpr bool has_any(Groups... groups) const {
    return (bits & (... | (1U << static_cast<unsigned>(groups)))) != 0;
  }
  constexpr void add(StateGroup group) { bits |= 1U << static_cast<unsigned>(group); }
};

struct GraphicsState {
  TargetFormats formats;
  VertexInput vertex_input;
  std::array<VertexBuffer, kMaxVertexBindings> vertex_buffers = {};
  IndexBuffer index_buffer;
  InputAssembly input_assembly;
  Viewports viewports;
  Rasterizer rasterizer;
  Multisample multisample;
  DepthStencil depth_stencil;
  Blend blend;
  bool counts_samples = false;  // An occlusion query is active. The count is always precise.
  StateGroups changed;          // Since the encoder last saw the state.
};

// Each view is a 2D array of one level (or a 1D array, or slices of a 3D image), and draws go to
// its base layer unless a shader picks another. A view without a layout is not attached.
struct RenderTargets {
  std::array<ImageViewDescription, kMaxColorTargets> colors = {};
  ImageViewDescription depth_stencil;
  VkRect2D area = {};  // No draw may write outside it.
  uint32_t layer_count = 1;
};

struct Draw {
  // VkDrawIndirectCommands or VkDrawIndexedIndirectCommands.
  struct Indirect {
    uint64_t address = 0;  // 0 for a direct draw.
    uint32_t draw_count = 0;
    uint32_t stride = 0;
    uint64_t count_address = 0;  // If not 0, a word there lowers draw_count.
  };

  bool indexed = false;
  uint32_t count = 0;  // Of vertices or indices. Neither count is 0 in a direct draw.
  uint32_t instance_count = 1;
  uint32_t first = 0;         // Vertex or index.
  int32_t vertex_offset = 0;  // Added to each index.
  uint32_t first_instance = 0;
  Indirect indirect;
  // Only an argument of the shaders: shared code has made the view's layer the targets' base.
  uint32_t view_index = 0;
};

}  // namespace scoria::vk
