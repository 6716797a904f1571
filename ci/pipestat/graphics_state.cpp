#include "graphics_state.h"

#include "render_pass.h"

namespace scoria::pipestat {
namespace {

constexpr VkPipelineInputAssemblyStateCreateInfo kInputAssembly{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
constexpr VkPipelineViewportStateCreateInfo kViewport{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
    .viewportCount = 1,
    .scissorCount = 1};
constexpr VkPipelineRasterizationStateCreateInfo kRasterization{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
constexpr VkPipelineMultisampleStateCreateInfo kMultisample{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
constexpr VkPipelineDepthStencilStateCreateInfo kDepthStencil{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
    .depthTestEnable = VK_TRUE,
    .depthWriteEnable = VK_TRUE,
    .depthCompareOp = VK_COMPARE_OP_LESS};
constexpr VkDynamicState kDynamicStates[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
constexpr VkPipelineDynamicStateCreateInfo kDynamic{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = std::size(kDynamicStates),
    .pDynamicStates = kDynamicStates};

VkFormat attribute_format(const Slot& slot) {
  static constexpr VkFormat kByKindAndComponents[3][4] = {
      {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT,
       VK_FORMAT_R32G32B32A32_SFLOAT},
      {VK_FORMAT_R32_SINT, VK_FORMAT_R32G32_SINT, VK_FORMAT_R32G32B32_SINT,
       VK_FORMAT_R32G32B32A32_SINT},
      {VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32_UINT,
       VK_FORMAT_R32G32B32A32_UINT}};
  return kByKindAndComponents[int(slot.kind)][slot.components - 1];
}

VkPipelineColorBlendAttachmentState blend_state(bool dual_source) {
  VkPipelineColorBlendAttachmentState state{
      .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                        VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
  if (dual_source) {
    state.blendEnable = VK_TRUE;
    state.srcColorBlendFactor = state.srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE;
    state.dstColorBlendFactor = state.dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR;
  }
  return state;
}

}  // namespace

GraphicsState::GraphicsState(VkDevice device, const Reflection& vertex, const Reflection& fragment)
    : device_(device),
      render_pass_(create_render_pass(device, vertex, fragment)),
      blends_(color_attachment_count(fragment), blend_state(fragment.dual_source_output)) {
  for (const auto& [location, slot] : vertex.vertex_inputs) {
    attributes_.push_back({location, binding_.binding, attribute_format(slot), binding_.stride});
    binding_.stride += slot.components * sizeof(uint32_t);
  }
}

OwnedPipeline GraphicsState::create_pipeline(
    std::span<const VkPipelineShaderStageCreateInfo> stages, VkPipelineLayout layout,
    VkPipelineCreateFlags flags) const {
  const VkPipelineVertexInputStateCreateInfo vertex_input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = attributes_.empty() ? 0u : 1u,
      .pVertexBindingDescriptions = &binding_,
      .vertexAttributeDescriptionCount = uint32_t(attributes_.size()),
      .pVertexAttributeDescriptions = attributes_.data()};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = uint32_t(blends_.size()),
      .pAttachments = blends_.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .flags = flags,
                                          .stageCount = uint32_t(stages.size()),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &vertex_input,
                                          .pInputAssemblyState = &kInputAssembly,
                                          .pViewportState = &kViewport,
                                          .pRasterizationState = &kRasterization,
                                          .pMultisampleState = &kMultisample,
                                          .pDepthStencilState = &kDepthStencil,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &kDynamic,
                                          .layout = layout,
                                          .renderPass = render_pass_.get()};
  VkPipeline pipeline;
  check(vkCreateGraphicsPipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "vkCreateGraphicsPipelines");
  return {device_, pipeline};
}

}  // namespace scoria::pipestat
