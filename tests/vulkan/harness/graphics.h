// Graphics pipelines, and images to draw on. None of the Vulkan structs here needs its sType.
#pragma once

#include <array>
#include <deque>
#include <optional>

#include "vulkan/harness/image.h"
#include "vulkan/harness/program.h"

namespace scoria::test {

constexpr VkColorComponentFlags kRgba = 0xf;

struct CanvasInfo {
  VkExtent2D size = {32, 32};
  std::vector<VkFormat> colors = {VK_FORMAT_R8G8B8A8_UNORM};
  VkFormat depth = VK_FORMAT_UNDEFINED;  // It may have stencil too.
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  uint32_t view_mask = 0;
  VkAttachmentLoadOp load = VK_ATTACHMENT_LOAD_OP_CLEAR;
  VkClearColorValue clear_color = {};
  VkClearDepthStencilValue clear_depth = {1, 0};
  VkImageUsageFlags more_usage = 0;  // Of the colour images.
};

// The attachments of dynamic rendering. With several samples, colours are resolved at its end.
class Canvas {
 public:
  Canvas(const Device& device, const CanvasInfo& info);

  const CanvasInfo& info() const { return info_; }
  const Image& color(size_t index = 0) const { return colors_[index]; }  // Resolved.
  const Image& multisampled(size_t index = 0) const { return multisampled_[index]; }
  const Image& depth() const { return *depth_; }

  void begin(VkCommandBuffer commands) const;
  // All layers of the first colour image, whose texels have that many words.
  Words read(uint32_t texel_words = 1) const;

 private:
  CanvasInfo info_;
  std::deque<Image> colors_;
  std::deque<Image> multisampled_;
  std::optional<Image> depth_;
};

struct GraphicsInfo {
  Words vertex;
  Words fragment;  // May be empty.
  std::vector<Binding> bindings;
  std::vector<SpecializationConstant> constants;
  Words push_constants;

  std::vector<VkVertexInputBindingDescription> vertex_buffers;
  std::vector<VkVertexInputAttributeDescription> attributes;
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  bool restart = false;
  std::optional<VkViewport> viewport;  // These two default to the whole canvas.
  std::optional<VkRect2D> scissor;
  VkPipelineRasterizationStateCreateInfo raster = {.lineWidth = 1};
  VkSampleMask sample_mask = ~0U;
  bool alpha_to_coverage = false;
  VkPipelineDepthStencilStateCreateInfo depth_stencil = {};
  VkPipelineColorBlendAttachmentState blend = {.colorWriteMask = kRgba};  // Of every target.
  std::optional<VkLogicOp> logic_op;
  std::array<float, 4> blend_constant = {};

  // Whatever Vulkan 1.3 lets commands set is set so, and the pipeline holds other values.
  bool dynamic = false;
  // In place of dynamic rendering. The canvas still describes the subpass's attachments.
  VkRenderPass render_pass = VK_NULL_HANDLE;
  uint32_t subpass = 0;
};

class GraphicsProgram {
 public:
  GraphicsProgram(const Device& device, const CanvasInfo& canvas, const GraphicsInfo& info);

  const GraphicsInfo& info() const { return info_; }  // With its viewport and scissor.
  // Binds the pipeline, the sets and one vertex buffer for each that the pipeline names.
  void bind(VkCommandBuffer commands, const std::vector<VkBuffer>& vertex_buffers = {}) const;
  // Draws on the canvas, and waits.
  void run(const Canvas& canvas, uint32_t vertices,
           const std::vector<VkBuffer>& vertex_buffers = {}) const;

 private:
  void create_pipeline(const CanvasInfo& canvas, const GraphicsInfo& info);
  void set_dynamic_state(VkCommandBuffer commands) const;

  const Device& device_;
  GraphicsInfo info_;
  Descriptors descriptors_;
  Owned<VkPipeline> pipeline_;
};

}  // namespace scoria::test
