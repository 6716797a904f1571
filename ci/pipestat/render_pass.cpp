#include "render_pass.h"

namespace scoria::pipestat {
namespace {

constexpr uint32_t kStereoViewMask = 0b11;

VkAttachmentReference add_attachment(std::vector<VkAttachmentDescription>& attachments,
                                     VkFormat format, VkImageLayout layout) {
  attachments.push_back({.format = format,
                         .samples = VK_SAMPLE_COUNT_1_BIT,
                         .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                         .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
  return {uint32_t(attachments.size() - 1), layout};
}

std::vector<VkAttachmentReference> add_attachments(
    std::vector<VkAttachmentDescription>& attachments, const std::map<uint32_t, Slot>& slots,
    VkImageLayout layout) {
  std::vector<VkAttachmentReference> references;
  for (const auto& [position, slot] : slots) {
    references.resize(position, {VK_ATTACHMENT_UNUSED, layout});
    references.push_back(add_attachment(attachments, attachment_format(slot.kind), layout));
  }
  return references;
}

}  // namespace

VkFormat attachment_format(NumericKind kind) {
  if (kind == NumericKind::floating) return VK_FORMAT_R8G8B8A8_UNORM;
  return kind == NumericKind::signed_integer ? VK_FORMAT_R32G32B32A32_SINT
                                             : VK_FORMAT_R32G32B32A32_UINT;
}

uint32_t color_attachment_count(const Reflection& fragment) {
  return fragment.color_outputs.empty() ? 0 : fragment.color_outputs.rbegin()->first + 1;
}

OwnedRenderPass create_render_pass(VkDevice device, const Reflection& vertex,
                                   const Reflection& fragment) {
  std::vector<VkAttachmentDescription> attachments;
  const auto colors = add_attachments(attachments, fragment.color_outputs,
                                      VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
  const auto inputs = add_attachments(attachments, fragment.input_attachments,
                                      VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
  const auto depth =
      add_attachment(attachments, kDepthFormat, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
  const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                     .inputAttachmentCount = uint32_t(inputs.size()),
                                     .pInputAttachments = inputs.data(),
                                     .colorAttachmentCount = uint32_t(colors.size()),
                                     .pColorAttachments = colors.data(),
                                     .pDepthStencilAttachment = &depth};

  const bool uses_views = vertex.capabilities.contains(spv::CapabilityMultiView) ||
                          fragment.capabilities.contains(spv::CapabilityMultiView);
  const VkRenderPassMultiviewCreateInfo multiview{
      .sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
      .subpassCount = 1,
      .pViewMasks = &kStereoViewMask};
  const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .pNext = uses_views ? &multiview : nullptr,
                                    .attachmentCount = uint32_t(attachments.size()),
                                    .pAttachments = attachments.data(),
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass};
  VkRenderPass pass;
  check(vkCreateRenderPass(device, &info, nullptr, &pass), "vkCreateRenderPass");
  return {device, pass};
}

}  // namespace scoria::pipestat
