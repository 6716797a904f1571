// What a command buffer knows while it draws: the application's state and the attachments.
#pragma once

#include <span>

#include "vulkan/encoder.h"
#include "vulkan/host_memory.h"

namespace scoria::vk {

class CommandBuffer;

// The view as RenderTargets has it. One of depth or stencil comes to have the image's aspects.
ImageViewDescription as_target(ImageViewDescription view);

// Of a VkPipelineRenderingCreateInfo or a VkCommandBufferInheritanceRenderingInfo.
template <typename Info>
TargetFormats formats_of(const Info& info) {
  TargetFormats formats{.has_depth = info.depthAttachmentFormat != VK_FORMAT_UNDEFINED,
                        .has_stencil = info.stencilAttachmentFormat != VK_FORMAT_UNDEFINED};
  formats.depth_stencil =
      formats.has_depth ? info.depthAttachmentFormat : info.stencilAttachmentFormat;
  if (info.pColorAttachmentFormats) {
    std::copy_n(info.pColorAttachmentFormats, std::min(info.colorAttachmentCount, kMaxColorTargets),
                formats.colors.begin());
  }
  return formats;
}

struct Attachment {
  const ImageViewDescription* view = nullptr;
  VkImageAspectFlags aspects = 0;  // Those that are attached.
  VkImageAspectFlags cleared_aspects = 0;
  uint32_t cleared_views = UINT32_MAX;
  VkClearValue clear_value = {};
  const ImageViewDescription* resolve_view = nullptr;
  VkImageAspectFlags resolved_aspects = 0;
};

// A dynamic render pass instance, or a subpass.
struct RenderingInfo {
  static constexpr size_t kDepthStencil = kMaxColorTargets;

  std::array<Attachment, kMaxColorTargets + 1> attachments = {};
  VkRect2D area = {};
  uint32_t layer_count = 1;
  uint32_t view_mask = 0;
};

// Multiview and layered clears draw to one layer after another, by moving the targets' base. A
// secondary command buffer does not know its targets, so it notes where its primary must do that.
class Rendering {
 public:
  Rendering(CommandBuffer& commands, const Allocator& allocator)
      : commands_(commands), switches_(allocator) {}

  void reset();

  // For commands to change. They add the group to `changed`.
  GraphicsState& state() { return state_; }
  const TargetFormats& formats() const { return formats_; }
  // Those that a query in the render pass takes.
  uint32_t view_count() const;

  // With the load ops and the resolves.
  void begin(const RenderingInfo& info);
  void end();
  // Without them. The driver's own draws lie between these.
  void begin_targets(const RenderingInfo& info);
  void end_targets();
  void inherit(const TargetFormats& formats, uint32_t view_mask);

  void draw(Draw draw);
  void clear(size_t attachment, VkImageAspectFlags aspects, const VkClearValue& value,
             const VkClearRect& rect, uint32_t views = UINT32_MAX);
  void select_layer(uint32_t layer);
  // Says that the encoder no longer has the application's state.
  void invalidate();

  // Copies a secondary command buffer's packets to this one's stream.
  void execute(CommandBuffer& secondary);

 private:
  struct LayerSwitch {
    size_t position;  // In the stream, in words.
    uint32_t layer;
  };

  void set_formats(TargetFormats formats);
  void point_at_layer();

  CommandBuffer& commands_;
  GraphicsState state_;
  GraphicsState simplified_;  // What the encoder saw last.
  RenderingInfo info_;
  TargetFormats formats_;  // With the attachments' number of samples.
  uint32_t layer_ = 0;
  bool has_targets_ = false;
  HostVec<LayerSwitch> switches_;
};

}  // namespace scoria::vk
