#include "vulkan/render_pass.h"

#include "vulkan/api.h"

namespace scoria::vk {
namespace {

template <typename Description>
VkImageAspectFlags cleared_aspects(const Description& attachment) {
  constexpr VkImageAspectFlags kStencil = VK_IMAGE_ASPECT_STENCIL_BIT;
  return format_info(attachment.format).aspects &
         ((attachment.loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR ? ~kStencil : 0) |
          (attachment.stencilLoadOp == VK_ATTACHMENT_LOAD_OP_CLEAR ? kStencil : 0));
}

uint32_t view_mask_of(const VkRenderPassCreateInfo& info, uint32_t subpass) {
  const auto* multiview = find_chained<VkRenderPassMultiviewCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
  return multiview && subpass < multiview->subpassCount ? multiview->pViewMasks[subpass] : 0;
}

uint32_t view_mask_of(const VkRenderPassCreateInfo2& info, uint32_t subpass) {
  return info.pSubpasses[subpass].viewMask;
}

const VkSubpassDescriptionDepthStencilResolve* depth_stencil_resolve(const VkSubpassDescription&) {
  return nullptr;
}

const VkSubpassDescriptionDepthStencilResolve* depth_stencil_resolve(
    const VkSubpassDescription2& subpass) {
  return find_chained<VkSubpassDescriptionDepthStencilResolve>(
      subpass.pNext, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
}

template <typename Barrier>
void add_masks(Dependency& dependency, const Barrier& barrier) {
  dependency.source_stages |= barrier.srcStageMask;
  dependency.source_access |= barrier.srcAccessMask;
  dependency.destination_stages |= barrier.dstStageMask;
  dependency.destination_access |= barrier.dstAccessMask;
}

void add(Dependency& dependency, const VkSubpassDependency& added) { add_masks(dependency, added); }

void add(Dependency& dependency, const VkSubpassDependency2& added) {
  const auto* barrier =
      find_chained<VkMemoryBarrier2>(added.pNext, VK_STRUCTURE_TYPE_MEMORY_BARRIER_2);
  barrier ? add_masks(dependency, *barrier) : add_masks(dependency, added);
}

}  // namespace

template <typename Reference>
SubpassAttachment RenderPass::use(const Reference* reference, uint32_t view_mask) {
  if (!reference || reference->attachment >= attachments_.size()) return {};
  uint32_t& used = attachments_[reference->attachment].used_views;
  const uint32_t fresh = (view_mask ? view_mask : UINT32_MAX) & ~used;
  used |= fresh;
  return {reference->attachment, fresh};
}

template <typename Description>
void RenderPass::add_subpass(const Description& description, uint32_t view_mask) {
  constexpr size_t kDepthStencil = RenderingInfo::kDepthStencil;
  Subpass subpass{.view_mask = view_mask};
  for (size_t i = 0; i < std::min(description.colorAttachmentCount, kMaxColorTargets); ++i) {
    subpass.targets[i] = use(&description.pColorAttachments[i], view_mask);
    if (description.pResolveAttachments) {
      subpass.resolves[i] = use(&description.pResolveAttachments[i], view_mask);
    }
  }
  subpass.targets[kDepthStencil] = use(description.pDepthStencilAttachment, view_mask);
  if (const auto* resolve = depth_stencil_resolve(description)) {
    subpass.resolves[kDepthStencil] = use(resolve->pDepthStencilResolveAttachment, view_mask);
    if (resolve->depthResolveMode) subpass.resolved_depth_stencil |= VK_IMAGE_ASPECT_DEPTH_BIT;
    if (resolve->stencilResolveMode) subpass.resolved_depth_stencil |= VK_IMAGE_ASPECT_STENCIL_BIT;
  }
  subpasses_.push_reserved(subpass);
}

// Layouts mean nothing, so the dependencies that Vulkan implies for their transitions are not
// needed.
template <typename Info>
VkResult RenderPass::init(const Info& info) {
  SCORIA_TRY(attachments_.reserve(info.attachmentCount));
  SCORIA_TRY(subpasses_.reserve(info.subpassCount));
  for (const auto& attachment : std::span(info.pAttachments, info.attachmentCount)) {
    attachments_.push_reserved(
        {attachment.format, attachment.samples, cleared_aspects(attachment), 0});
  }
  for (uint32_t i = 0; i < info.subpassCount; ++i) {
    add_subpass(info.pSubpasses[i], view_mask_of(info, i));
  }
  for (const auto& dependency : std::span(info.pDependencies, info.dependencyCount)) {
    const uint32_t to = dependency.dstSubpass;
    if (dependency.srcSubpass == to) continue;
    add(to < subpasses_.size() ? subpasses_[to].dependency : final_dependency_, dependency);
  }
  return VK_SUCCESS;
}

TargetFormats RenderPass::formats(uint32_t subpass) const {
  TargetFormats formats;
  for (size_t i = 0; i <= RenderingInfo::kDepthStencil; ++i) {
    const SubpassAttachment& target = subpasses_[subpass].targets[i];
    if (!target.is_used()) continue;
    const AttachmentInfo& attachment = attachments_[target.index];
    (i < kMaxColorTargets ? formats.colors[i] : formats.depth_stencil) = attachment.format;
    formats.samples = attachment.samples;
  }
  formats.has_depth = format_info(formats.depth_stencil).has_depth();
  formats.has_stencil = format_info(formats.depth_stencil).has_stencil();
  return formats;
}

VkResult Framebuffer::init(const VkFramebufferCreateInfo& info) {
  layer_count_ = info.layers;
  if (info.flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT) return VK_SUCCESS;
  return views_.append({info.pAttachments, info.attachmentCount});
}

VkResult api::CreateRenderPass(VkDevice device, const VkRenderPassCreateInfo* info,
                               const VkAllocationCallbacks* callbacks, VkRenderPass* pass) {
  return RenderPass::create(device, callbacks, pass, *info);
}

VkResult api::CreateRenderPass2(VkDevice device, const VkRenderPassCreateInfo2* info,
                                const VkAllocationCallbacks* callbacks, VkRenderPass* pass) {
  return RenderPass::create(device, callbacks, pass, *info);
}

void api::DestroyRenderPass(VkDevice, VkRenderPass pass, const VkAllocationCallbacks*) {
  RenderPass::destroy(pass);
}

void api::GetRenderAreaGranularity(VkDevice, VkRenderPass, VkExtent2D* granularity) {
  *granularity = {1, 1};
}

VkResult api::CreateFramebuffer(VkDevice device, const VkFramebufferCreateInfo* info,
                                const VkAllocationCallbacks* callbacks,
                                VkFramebuffer* framebuffer) {
  return Framebuffer::create(device, callbacks, framebuffer, *info);
}

void api::DestroyFramebuffer(VkDevice, VkFramebuffer framebuffer, const VkAllocationCallbacks*) {
  Framebuffer::destroy(framebuffer);
}

}  // namespace scoria::vk
