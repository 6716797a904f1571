#include "vulkan/harness/graphics.h"

#include <algorithm>
#include <bit>

#include "vulkan/harness/commands.h"

namespace scoria::test {
namespace {

constexpr VkDynamicState kDynamicStates[] = {
    VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT,
    VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT,
    VK_DYNAMIC_STATE_LINE_WIDTH,
    VK_DYNAMIC_STATE_DEPTH_BIAS,
    VK_DYNAMIC_STATE_BLEND_CONSTANTS,
    VK_DYNAMIC_STATE_DEPTH_BOUNDS,
    VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK,
    VK_DYNAMIC_STATE_STENCIL_WRITE_MASK,
    VK_DYNAMIC_STATE_STENCIL_REFERENCE,
    VK_DYNAMIC_STATE_CULL_MODE,
    VK_DYNAMIC_STATE_FRONT_FACE,
    VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY,
    VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE,
    VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE,
    VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,
    VK_DYNAMIC_STATE_DEPTH_COMPARE_OP,
    VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE,
    VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE,
    VK_DYNAMIC_STATE_STENCIL_OP,
    VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE,
    VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE,
    VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE,
};

// What goes into a pipeline whose state is dynamic.
GraphicsInfo without_dynamic_state(GraphicsInfo info) {
  for (VkVertexInputBindingDescription& buffer : info.vertex_buffers) buffer.stride = 0;
  if (info.topology == VK_PRIMITIVE_TOPOLOGY_LINE_STRIP)
    info.topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
  info.topology = std::min(info.topology, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
  info.restart = false;
  info.raster = {.depthClampEnable = info.raster.depthClampEnable,
                 .polygonMode = info.raster.polygonMode,
                 .cullMode = VK_CULL_MODE_FRONT_AND_BACK,
                 .lineWidth = 1};
  info.depth_stencil = {};
  info.blend_constant = {};
  return info;
}

VkFormat format_with(VkImageAspectFlags aspect, VkFormat format) {
  return (aspects_of(format) & aspect) != 0 ? format : VK_FORMAT_UNDEFINED;
}

// The create-info structs of the fixed functions. They point into `info` and into each other.
struct FixedFunctions {
  FixedFunctions(const CanvasInfo& canvas, const GraphicsInfo& info)
      : blends(canvas.colors.size(), info.blend),
        input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
              nullptr,
              0,
              count_of(info.vertex_buffers),
              info.vertex_buffers.data(),
              count_of(info.attributes),
              info.attributes.data()},
        assembly{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
                 info.topology, info.restart},
        viewport{VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                 nullptr,
                 0,
                 !info.dynamic,
                 &*info.viewport,
                 !info.dynamic,
                 &*info.scissor},
        raster(info.raster),
        multisample{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                    .rasterizationSamples = canvas.samples,
                    .pSampleMask = &info.sample_mask,
                    .alphaToCoverageEnable = info.alpha_to_coverage},
        depth_stencil(info.depth_stencil),
        blend{VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
              nullptr,
              0,
              info.logic_op.has_value(),
              info.logic_op.value_or(VK_LOGIC_OP_CLEAR),
              count_of(blends),
              blends.data()},
        rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                  nullptr,
                  canvas.view_mask,
                  count_of(canvas.colors),
                  canvas.colors.data(),
                  format_with(VK_IMAGE_ASPECT_DEPTH_BIT, canvas.depth),
                  format_with(VK_IMAGE_ASPECT_STENCIL_BIT, canvas.depth)} {
    raster.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO;
    depth_stencil.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO;
    std::copy_n(info.blend_constant.begin(), 4, blend.blendConstants);
  }

  std::vector<VkPipelineColorBlendAttachmentState> blends;
  VkPipelineVertexInputStateCreateInfo input;
  VkPipelineInputAssemblyStateCreateInfo assembly;
  VkPipelineViewportStateCreateInfo viewport;
  VkPipelineRasterizationStateCreateInfo raster;
  VkPipelineMultisampleStateCreateInfo multisample;
  VkPipelineDepthStencilStateCreateInfo depth_stencil;
  VkPipelineColorBlendStateCreateInfo blend;
  VkPipelineRenderingCreateInfo rendering;
};

}  // namespace

Canvas::Canvas(const Device& device, const CanvasInfo& info) : info_(info) {
  ImageInfo image{.type = info.view_mask != 0 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
                  .extent = {info.size.width, info.size.height, 1},
                  .layers = static_cast<uint32_t>(std::bit_width(info.view_mask | 1)),
                  .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | info.more_usage};
  for (const VkFormat format : info.colors) {
    image.format = format;
    image.samples = VK_SAMPLE_COUNT_1_BIT;
    colors_.emplace_back(device, image);
    image.samples = info.samples;
    if (info.samples != VK_SAMPLE_COUNT_1_BIT) multisampled_.emplace_back(device, image);
  }
  image.format = info.depth;
  image.samples = info.samples;
  image.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  if (info.depth != VK_FORMAT_UNDEFINED) depth_.emplace(device, image);
}

void Canvas::begin(VkCommandBuffer commands) const {
  const auto attachment = [&](const Image& image, VkClearValue clear) {
    return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                     .imageView = image.view(),
                                     .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .resolveImageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .loadOp = info_.load,
                                     .clearValue = clear};
  };
  std::vector<VkRenderingAttachmentInfo> colors;
  for (size_t i = 0; i < colors_.size(); i++) {
    colors.push_back(attachment(multisampled_.empty() ? colors_[i] : multisampled_[i],
                                {.color = info_.clear_color}));
    if (multisampled_.empty()) continue;
    colors.back().resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
    colors.back().resolveImageView = colors_[i].view();
  }
  VkRenderingAttachmentInfo depth{};
  if (depth_) depth = attachment(*depth_, {.depthStencil = info_.clear_depth});
  const VkRenderingInfo rendering{
      .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
      .renderArea = {{}, info_.size},
      .layerCount = 1,
      .viewMask = info_.view_mask,
      .colorAttachmentCount = count_of(colors),
      .pColorAttachments = colors.data(),
      .pDepthAttachment = format_with(VK_IMAGE_ASPECT_DEPTH_BIT, info_.depth) ? &depth : nullptr,
      .pStencilAttachment =
          format_with(VK_IMAGE_ASPECT_STENCIL_BIT, info_.depth) ? &depth : nullptr};
  vkCmdBeginRendering(commands, &rendering);
}

Words Canvas::read(uint32_t texel_words) const {
  const ImageInfo& image = color().info();
  return color().read(
      Words(size_t{image.extent.width} * image.extent.height * image.layers * texel_words),
      {{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, image.layers},
        .imageExtent = image.extent}});
}

GraphicsProgram::GraphicsProgram(const Device& device, const CanvasInfo& canvas,
                                 const GraphicsInfo& info)
    : device_(device),
      info_(info),
      descriptors_(device, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT, info.bindings,
                   info.push_constants) {
  if (!info_.viewport)
    info_.viewport = {
        0, 0, static_cast<float>(canvas.size.width), static_cast<float>(canvas.size.height), 0, 1};
  if (!info_.scissor) info_.scissor = {{}, canvas.size};
  create_pipeline(canvas, info.dynamic ? without_dynamic_state(info_) : info_);
}

void GraphicsProgram::create_pipeline(const CanvasInfo& canvas, const GraphicsInfo& info) {
  const Stage vertex(device_, VK_SHADER_STAGE_VERTEX_BIT, info.vertex, info.constants);
  std::optional<Stage> fragment;
  std::vector<VkPipelineShaderStageCreateInfo> stages = {vertex.info};
  if (!info.fragment.empty())
    stages.push_back(
        fragment.emplace(device_, VK_SHADER_STAGE_FRAGMENT_BIT, info.fragment, info.constants)
            .info);
  const FixedFunctions fixed(canvas, info);
  const VkPipelineDynamicStateCreateInfo dynamic{
      VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, std::size(kDynamicStates),
      kDynamicStates};
  const VkGraphicsPipelineCreateInfo pipeline{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .pNext = info.render_pass ? nullptr : &fixed.rendering,
      .stageCount = count_of(stages),
      .pStages = stages.data(),
      .pVertexInputState = &fixed.input,
      .pInputAssemblyState = &fixed.assembly,
      .pViewportState = &fixed.viewport,
      .pRasterizationState = &fixed.raster,
      .pMultisampleState = &fixed.multisample,
      .pDepthStencilState = &fixed.depth_stencil,
      .pColorBlendState = &fixed.blend,
      .pDynamicState = info.dynamic ? &dynamic : nullptr,
      .layout = descriptors_.layout(),
      .renderPass = info.render_pass,
      .subpass = info.subpass};
  VkPipeline handle = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device_, VK_NULL_HANDLE, 1, &pipeline, device_.allocator(),
                                  &handle),
        "vkCreateGraphicsPipelines");
  pipeline_ = {device_, handle, vkDestroyPipeline, device_.allocator()};
}

void GraphicsProgram::set_dynamic_state(VkCommandBuffer commands) const {
  const VkPipelineRasterizationStateCreateInfo& raster = info_.raster;
  vkCmdSetPrimitiveTopology(commands, info_.topology);
  vkCmdSetPrimitiveRestartEnable(commands, info_.restart);
  vkCmdSetViewportWithCount(commands, 1, &*info_.viewport);
  vkCmdSetScissorWithCount(commands, 1, &*info_.scissor);
  vkCmdSetRasterizerDiscardEnable(commands, raster.rasterizerDiscardEnable);
  vkCmdSetCullMode(commands, raster.cullMode);
  vkCmdSetFrontFace(commands, raster.frontFace);
  vkCmdSetLineWidth(commands, raster.lineWidth);
  vkCmdSetDepthBiasEnable(commands, raster.depthBiasEnable);
  vkCmdSetDepthBias(commands, raster.depthBiasConstantFactor, raster.depthBiasClamp,
                    raster.depthBiasSlopeFactor);
  vkCmdSetBlendConstants(commands, info_.blend_constant.data());

  const VkPipelineDepthStencilStateCreateInfo& tests = info_.depth_stencil;
  vkCmdSetDepthTestEnable(commands, tests.depthTestEnable);
  vkCmdSetDepthWriteEnable(commands, tests.depthWriteEnable);
  vkCmdSetDepthCompareOp(commands, tests.depthCompareOp);
  vkCmdSetDepthBoundsTestEnable(commands, tests.depthBoundsTestEnable);
  vkCmdSetDepthBounds(commands, tests.minDepthBounds, tests.maxDepthBounds);
  vkCmdSetStencilTestEnable(commands, tests.stencilTestEnable);
  for (const VkStencilFaceFlags side : {VK_STENCIL_FACE_FRONT_BIT, VK_STENCIL_FACE_BACK_BIT}) {
    const VkStencilOpState& face = side == VK_STENCIL_FACE_FRONT_BIT ? tests.front : tests.back;
    vkCmdSetStencilOp(commands, side, face.failOp, face.passOp, face.depthFailOp, face.compareOp);
    vkCmdSetStencilCompareMask(commands, side, face.compareMask);
    vkCmdSetStencilWriteMask(commands, side, face.writeMask);
    vkCmdSetStencilReference(commands, side, face.reference);
  }
}

void GraphicsProgram::bind(VkCommandBuffer commands,
                           const std::vector<VkBuffer>& vertex_buffers) const {
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
  descriptors_.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
  if (info_.dynamic) set_dynamic_state(commands);
  for (size_t i = 0; i < vertex_buffers.size(); i++) {
    const VkDeviceSize offset = 0;
    const VkDeviceSize stride = info_.vertex_buffers[i].stride;
    vkCmdBindVertexBuffers2(commands, info_.vertex_buffers[i].binding, 1, &vertex_buffers[i],
                            &offset, nullptr, info_.dynamic ? &stride : nullptr);
  }
}

void GraphicsProgram::run(const Canvas& canvas, uint32_t vertices,
                          const std::vector<VkBuffer>& vertex_buffers) const {
  const Commands commands(device_);
  canvas.begin(commands);
  bind(commands, vertex_buffers);
  vkCmdDraw(commands, vertices, 1, 0, 0);
  vkCmdEndRendering(commands);
  commands.run();
}

}  // namespace scoria::test
