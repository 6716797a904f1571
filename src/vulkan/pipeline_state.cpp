#include "vulkan/pipeline_state.h"

#include <algorithm>

#include "vulkan/structs.h"

namespace scoria::vk {
namespace {

ElementFormat element_format(VkFormat format) {
  using Number = ElementFormat::Number;
  // In the order of Numeric.
  constexpr Number kNumbers[] = {Number::unorm,   Number::snorm, Number::uscaled,
                                 Number::sscaled, Number::uint,  Number::sint,
                                 Number::real,    Number::real,  Number::srgb};
  const FormatInfo& info = format_info(format);
  if (!info.is_color()) return {};
  ElementFormat element{.number = kNumbers[static_cast<size_t>(info.numeric())]};
  uint8_t shift = 0;
  for (const Component& component : info.components()) {
    element.bits[static_cast<size_t>(component.channel)] = component.bits;
    element.shifts[static_cast<size_t>(component.channel)] = shift;
    shift += component.bits;
  }
  return element;
}

bool reads_second_color(const VkPipelineColorBlendAttachmentState& target) {
  const std::array factors = {target.srcColorBlendFactor, target.dstColorBlendFactor,
                              target.srcAlphaBlendFactor, target.dstAlphaBlendFactor};
  return target.blendEnable &&
         std::any_of(factors.begin(), factors.end(),
                     [](VkBlendFactor factor) { return factor >= VK_BLEND_FACTOR_SRC1_COLOR; });
}

std::span<const VkDynamicState> dynamic_states(const VkPipelineDynamicStateCreateInfo* info) {
  if (!info) return {};
  return {info->pDynamicStates, info->dynamicStateCount};
}

// A shader reads components of 64 bits as pairs of words, and the third and fourth from the next
// location.
void add_wide_attribute(VertexInput& input, const VkVertexInputAttributeDescription& wide) {
  constexpr uint32_t kLocationBytes = 16;
  const uint32_t bytes = format_info(wide.format).block_bytes;
  for (uint32_t at = 0; at < bytes; at += kLocationBytes) {
    const uint32_t location = wide.location + at / kLocationBytes;
    if (location == kMaxVertexAttributes) return;
    const VkFormat words =
        bytes - at < kLocationBytes ? VK_FORMAT_R32G32_UINT : VK_FORMAT_R32G32B32A32_UINT;
    input.attributes[location] = {words, wide.binding, wide.offset + at};
  }
}

void read_vertex_input(const VkPipelineVertexInputStateCreateInfo& info, GraphicsState& state) {
  VertexInput& input = state.vertex_input;
  for (const auto& binding :
       std::span(info.pVertexBindingDescriptions, info.vertexBindingDescriptionCount)) {
    if (binding.binding >= kMaxVertexBindings) continue;
    input.bindings[binding.binding].per_instance =
        binding.inputRate == VK_VERTEX_INPUT_RATE_INSTANCE;
    state.vertex_buffers[binding.binding].stride = binding.stride;
  }
  for (const auto& [location, binding, format, offset] :
       std::span(info.pVertexAttributeDescriptions, info.vertexAttributeDescriptionCount)) {
    if (location >= kMaxVertexAttributes || binding >= kMaxVertexBindings) continue;
    if (format_info(format).component_list[0].bits == 64) {
      add_wide_attribute(input, {location, binding, format, offset});
    } else {
      input.attributes[location] = {format, binding, offset};
    }
  }
  const auto* divisors = find_chained<VkPipelineVertexInputDivisorStateCreateInfoEXT>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT);
  for (uint32_t i = 0; divisors && i < divisors->vertexBindingDivisorCount; ++i) {
    const auto [binding, divisor] = divisors->pVertexBindingDivisors[i];
    if (binding < kMaxVertexBindings) input.bindings[binding].divisor = divisor;
  }
}

Rasterizer read_rasterizer(const VkPipelineRasterizationStateCreateInfo& info) {
  const auto* clip = find_chained<VkPipelineRasterizationDepthClipStateCreateInfoEXT>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT);
  const auto* provoking = find_chained<VkPipelineRasterizationProvokingVertexStateCreateInfoEXT>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT);
  return {.discard = info.rasterizerDiscardEnable != VK_FALSE,
          .depth_clamp = info.depthClampEnable != VK_FALSE,
          .depth_clip = clip ? clip->depthClipEnable != VK_FALSE : !info.depthClampEnable,
          .last_vertex_provokes = provoking && provoking->provokingVertexMode ==
                                                   VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT,
          .polygon_mode = info.polygonMode,
          .cull_mode = info.cullMode,
          .front_face = info.frontFace,
          .line_width = info.lineWidth,
          .depth_bias = info.depthBiasEnable != VK_FALSE,
          .depth_bias_constant = info.depthBiasConstantFactor,
          .depth_bias_clamp = info.depthBiasClamp,
          .depth_bias_slope = info.depthBiasSlopeFactor};
}

void read_viewports(const VkPipelineViewportStateCreateInfo& info, StaticState& state) {
  Viewports& viewports = state.values().viewports;
  viewports.count = std::min(info.viewportCount, kMaxViewports);
  if (!state.is_dynamic(VK_DYNAMIC_STATE_VIEWPORT) && info.pViewports) {
    std::copy_n(info.pViewports, viewports.count, viewports.viewports.begin());
  }
  if (!state.is_dynamic(VK_DYNAMIC_STATE_SCISSOR) && info.pScissors) {
    std::copy_n(info.pScissors, std::min(info.scissorCount, kMaxViewports),
                viewports.scissors.begin());
  }
  const auto* control = find_chained<VkPipelineViewportDepthClipControlCreateInfoEXT>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT);
  state.values().rasterizer.depth_from_minus_one = control && control->negativeOneToOne;
}

// Returns whether it asks for more than one invocation for each pixel.
bool read_multisample(const VkPipelineMultisampleStateCreateInfo& info, GraphicsState& state) {
  state.formats.samples = info.rasterizationSamples;
  state.multisample = {.sample_mask = info.pSampleMask ? *info.pSampleMask : UINT32_MAX,
                       .alpha_to_coverage = info.alphaToCoverageEnable != VK_FALSE,
                       .alpha_to_one = info.alphaToOneEnable != VK_FALSE};
  return info.sampleShadingEnable &&
         info.minSampleShading * static_cast<float>(state.formats.samples) > 1;
}

DepthStencil read_depth_stencil(const VkPipelineDepthStencilStateCreateInfo& info) {
  return {.depth_test = info.depthTestEnable != VK_FALSE,
          .depth_write = info.depthWriteEnable != VK_FALSE,
          .depth_compare = info.depthCompareOp,
          .bounds_test = info.depthBoundsTestEnable != VK_FALSE,
          .min_bound = info.minDepthBounds,
          .max_bound = info.maxDepthBounds,
          .stencil_test = info.stencilTestEnable != VK_FALSE,
          .front = info.front,
          .back = info.back};
}

Blend read_blend(const VkPipelineColorBlendStateCreateInfo& info) {
  Blend blend{.logic_op_enable = info.logicOpEnable != VK_FALSE};
  if (blend.logic_op_enable) blend.logic_op = info.logicOp;
  std::copy_n(info.pAttachments, std::min(info.attachmentCount, kMaxColorTargets),
              blend.targets.begin());
  std::copy_n(info.blendConstants, blend.constants.size(), blend.constants.begin());
  return blend;
}

void simplify(const TargetFormats& formats, Blend& blend) {
  for (size_t i = 0; i < kMaxColorTargets; ++i) {
    VkPipelineColorBlendAttachmentState& target = blend.targets[i];
    if (formats.colors[i] == VK_FORMAT_UNDEFINED) target.colorWriteMask = 0;
    if (!target.blendEnable || target.colorWriteMask == 0 || blend.logic_op_enable ||
        format_info(formats.colors[i]).is_integer()) {
      target = {.colorWriteMask = target.colorWriteMask};
    }
  }
}

}  // namespace

void simplify(GraphicsState& state) {
  DepthStencil& tests = state.depth_stencil;
  tests.depth_test &= state.formats.has_depth;
  tests.depth_write &= tests.depth_test;
  tests.bounds_test &= state.formats.has_depth;
  tests.stencil_test &= state.formats.has_stencil;
  simplify(state.formats, state.blend);
}

GraphicsKey key_for(const GraphicsState& state) {
  Blend blend = state.blend;
  simplify(state.formats, blend);
  GraphicsKey key{.samples = static_cast<uint8_t>(state.formats.samples),
                  .alpha_to_coverage = state.multisample.alpha_to_coverage,
                  .dual_source = reads_second_color(blend.targets[0])};
  // A dynamic topology keeps the pipeline's class.
  key.draws_points = state.input_assembly.topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST ||
                     state.rasterizer.polygon_mode == VK_POLYGON_MODE_POINT;
  for (size_t i = 0; i < kMaxVertexAttributes; ++i) {
    const auto& [format, binding, offset] = state.vertex_input.attributes[i];
    if (format == VK_FORMAT_UNDEFINED) continue;
    key.attributes[i] = {.format = element_format(format),
                         .binding = static_cast<uint8_t>(binding),
                         .per_instance = state.vertex_input.bindings[binding].per_instance,
                         .offset = offset};
  }
  for (size_t i = 0; i < kMaxColorTargets; ++i) {
    key.color_targets[i] = {.format = element_format(state.formats.colors[i]),
                            .write_mask = static_cast<uint8_t>(blend.targets[i].colorWriteMask),
                            .blends = blend.targets[i].blendEnable != VK_FALSE};
  }
  return key;
}

// A pointer to state that cannot matter may be anything.
PipelineState::PipelineState(const VkGraphicsPipelineCreateInfo& info, const TargetFormats& formats,
                             uint32_t view_mask)
    : state(dynamic_states(info.pDynamicState)) {
  GraphicsState& values = state.values();
  values.formats = formats;
  if (info.pVertexInputState) read_vertex_input(*info.pVertexInputState, values);
  if (const auto* assembly = info.pInputAssemblyState) {
    values.input_assembly = {assembly->topology, assembly->primitiveRestartEnable != VK_FALSE};
  }
  if (info.pRasterizationState) values.rasterizer = read_rasterizer(*info.pRasterizationState);
  rasterizes =
      !values.rasterizer.discard || state.is_dynamic(VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);

  bool sample_shading = false;
  if (rasterizes) {
    const auto& colors = values.formats.colors;
    const bool has_color = std::any_of(colors.begin(), colors.end(), [](VkFormat format) {
      return format != VK_FORMAT_UNDEFINED;
    });
    if (info.pViewportState) read_viewports(*info.pViewportState, state);
    if (info.pMultisampleState) sample_shading = read_multisample(*info.pMultisampleState, values);
    if (values.formats.depth_stencil != VK_FORMAT_UNDEFINED && info.pDepthStencilState) {
      values.depth_stencil = read_depth_stencil(*info.pDepthStencilState);
    }
    if (has_color && info.pColorBlendState) values.blend = read_blend(*info.pColorBlendState);
  }
  key = key_for(values);
  key.view_mask = view_mask;
  key.sample_shading = sample_shading;
}

}  // namespace scoria::vk
