// Beginning and ending render pass instances, and clearing their attachments.
#include "util/bits.h"
#include "vulkan/api.h"
#include "vulkan/command_buffer.h"
#include "vulkan/meta/copy.h"
#include "vulkan/render_pass.h"
#include "vulkan/views.h"

namespace scoria::vk {
namespace {

constexpr size_t kDepthStencil = RenderingInfo::kDepthStencil;

const ImageViewDescription* description_of(VkImageView view) {
  return view ? &ImageView::from(view)->description() : nullptr;
}

void add_aspect(const VkRenderingAttachmentInfo* info, VkImageAspectFlags aspect,
                VkRenderingFlags flags, Attachment& attachment) {
  if (!info || !info->imageView) return;
  attachment.view = description_of(info->imageView);
  attachment.aspects |= aspect;
  if (info->loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR && !(flags & VK_RENDERING_RESUMING_BIT)) {
    attachment.cleared_aspects |= aspect;
    if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT) {
      attachment.clear_value.depthStencil.stencil = info->clearValue.depthStencil.stencil;
    } else {
      attachment.clear_value = info->clearValue;
    }
  }
  if (info->resolveMode && info->resolveImageView && !(flags & VK_RENDERING_SUSPENDING_BIT)) {
    attachment.resolve_view = description_of(info->resolveImageView);
    attachment.resolved_aspects |= aspect;
  }
}

void depend(const CommandBuffer& commands, const Dependency& dependency) {
  if (dependency.source_stages | dependency.destination_stages) commands.barrier(dependency);
}

// A resolve overwrites all that a load op could clear, but for an aspect that it leaves out.
void clear_unresolved_aspects(CommandBuffer& commands, const Subpass& subpass) {
  const RenderPassInstance& instance = commands.render_pass();
  const SubpassAttachment& used = subpass.resolves[kDepthStencil];
  if (!used.is_used() || used.first_used_views == 0) return;
  const VkImageAspectFlags aspect =
      instance.pass->attachments()[used.index].cleared_aspects & ~subpass.resolved_depth_stencil;
  if (aspect == 0) return;

  const VkOffset2D offset = instance.area.offset;
  const VkExtent2D extent = instance.area.extent;
  meta::Surface surface{as_target(*description_of(instance.views[used.index]))};
  surface.view.aspects = aspect;
  const auto fill = [&](uint32_t layer, uint32_t count) {
    surface.offset = {static_cast<uint32_t>(offset.x), static_cast<uint32_t>(offset.y), layer};
    meta::fill(commands, surface, {extent.width, extent.height, count},
               instance.clear_values[used.index]);
  };
  commands.full_barrier();
  if (subpass.view_mask == 0) fill(0, instance.layer_count);
  for_each_bit(subpass.view_mask & used.first_used_views, [&](uint32_t view) { fill(view, 1); });
  commands.full_barrier();
}

void begin_subpass(CommandBuffer& commands) {
  const RenderPassInstance& instance = commands.render_pass();
  const Subpass& subpass = instance.pass->subpasses()[instance.subpass];
  RenderingInfo info{
      .area = instance.area, .layer_count = instance.layer_count, .view_mask = subpass.view_mask};
  for (size_t i = 0; i < info.attachments.size(); ++i) {
    const auto [index, first_used_views] = subpass.targets[i];
    if (!subpass.targets[i].is_used()) continue;
    const RenderPass::AttachmentInfo& described = instance.pass->attachments()[index];
    Attachment& attachment =
        info.attachments[i] = {.view = description_of(instance.views[index]),
                               .aspects = format_info(described.format).aspects,
                               .cleared_aspects = first_used_views ? described.cleared_aspects : 0,
                               .cleared_views = first_used_views};
    if (attachment.cleared_aspects) attachment.clear_value = instance.clear_values[index];
    if (!subpass.resolves[i].is_used()) continue;
    attachment.resolve_view = description_of(instance.views[subpass.resolves[i].index]);
    attachment.resolved_aspects =
        format_info(attachment.resolve_view->layout->image.format).aspects & attachment.aspects &
        (subpass.resolved_depth_stencil | VK_IMAGE_ASPECT_COLOR_BIT);
  }
  depend(commands, subpass.dependency);
  clear_unresolved_aspects(commands, subpass);
  commands.rendering().begin(info);
}

VkResult start(RenderPassInstance& instance, const VkRenderPassBeginInfo& info) {
  const Framebuffer& framebuffer = *Framebuffer::from(info.framebuffer);
  std::span<const VkImageView> views = framebuffer.views();
  const auto* given = find_chained<VkRenderPassAttachmentBeginInfo>(
      info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
  if (given && views.empty()) views = {given->pAttachments, given->attachmentCount};

  const RenderPass* pass = RenderPass::from(info.renderPass);
  instance.views.clear();
  instance.clear_values.clear();
  SCORIA_TRY(instance.views.append(views));
  // The values of attachments that are not cleared need not exist.
  for (size_t i = 0; i < pass->attachments().size(); ++i) {
    const bool has_value = pass->attachments()[i].cleared_aspects && i < info.clearValueCount;
    SCORIA_TRY(instance.clear_values.push_back(has_value ? info.pClearValues[i] : VkClearValue{}));
  }
  instance.pass = pass;
  instance.subpass = 0;
  instance.area = info.renderArea;
  instance.layer_count = framebuffer.layer_count();
  return VK_SUCCESS;
}

}  // namespace

// Attachments stay in memory, so an instance that is suspended just ends.
void api::CmdBeginRendering(VkCommandBuffer handle, const VkRenderingInfo* given) {
  RenderingInfo info{
      .area = given->renderArea, .layer_count = given->layerCount, .view_mask = given->viewMask};
  for (size_t i = 0; i < std::min(given->colorAttachmentCount, kMaxColorTargets); ++i) {
    add_aspect(&given->pColorAttachments[i], VK_IMAGE_ASPECT_COLOR_BIT, given->flags,
               info.attachments[i]);
  }
  Attachment& depth_stencil = info.attachments[kDepthStencil];
  add_aspect(given->pDepthAttachment, VK_IMAGE_ASPECT_DEPTH_BIT, given->flags, depth_stencil);
  add_aspect(given->pStencilAttachment, VK_IMAGE_ASPECT_STENCIL_BIT, given->flags, depth_stencil);
  CommandBuffer::from(handle)->rendering().begin(info);
}

void api::CmdEndRendering(VkCommandBuffer handle) {
  CommandBuffer::from(handle)->rendering().end();
}

void api::CmdBeginRenderPass(VkCommandBuffer handle, const VkRenderPassBeginInfo* info,
                             VkSubpassContents) {
  CommandBuffer& commands = *CommandBuffer::from(handle);
  commands.stream().fail(start(commands.render_pass(), *info));
  if (commands.render_pass().pass) begin_subpass(commands);
}

void api::CmdNextSubpass(VkCommandBuffer handle, VkSubpassContents) {
  CommandBuffer& commands = *CommandBuffer::from(handle);
  if (!commands.render_pass().pass) return;
  commands.rendering().end();
  ++commands.render_pass().subpass;
  begin_subpass(commands);
}

void api::CmdEndRenderPass(VkCommandBuffer handle) {
  CommandBuffer& commands = *CommandBuffer::from(handle);
  const RenderPass* pass = std::exchange(commands.render_pass().pass, nullptr);
  if (!pass) return;
  commands.rendering().end();
  depend(commands, pass->final_dependency());
}

void api::CmdBeginRenderPass2(VkCommandBuffer handle, const VkRenderPassBeginInfo* info,
                              const VkSubpassBeginInfo* subpass) {
  CmdBeginRenderPass(handle, info, subpass->contents);
}

void api::CmdNextSubpass2(VkCommandBuffer handle, const VkSubpassBeginInfo* subpass,
                          const VkSubpassEndInfo*) {
  CmdNextSubpass(handle, subpass->contents);
}

void api::CmdEndRenderPass2(VkCommandBuffer handle, const VkSubpassEndInfo*) {
  CmdEndRenderPass(handle);
}

void api::CmdClearAttachments(VkCommandBuffer handle, uint32_t count,
                              const VkClearAttachment* attachments, uint32_t rect_count,
                              const VkClearRect* rects) {
  Rendering& rendering = CommandBuffer::from(handle)->rendering();
  for (const auto& [aspects, color, value] : std::span(attachments, count)) {
    const bool is_color = aspects & VK_IMAGE_ASPECT_COLOR_BIT;
    if (is_color && color >= kMaxColorTargets) continue;
    for (const VkClearRect& rect : std::span(rects, rect_count)) {
      rendering.clear(is_color ? color : kDepthStencil, aspects, value, rect);
    }
  }
}

}  // namespace scoria::vk
