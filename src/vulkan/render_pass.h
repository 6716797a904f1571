// Render passes and framebuffers. Each subpass is recorded as a dynamic render pass instance.
#pragma once

#include "vulkan/object.h"
#include "vulkan/rendering.h"

namespace scoria::vk {

struct SubpassAttachment {
  uint32_t index = VK_ATTACHMENT_UNUSED;
  uint32_t first_used_views = 0;  // Those that get the load op here. All bits without multiview.

  bool is_used() const { return index != VK_ATTACHMENT_UNUSED; }
};

struct Subpass {
  // As RenderingInfo orders them.
  std::array<SubpassAttachment, kMaxColorTargets + 1> targets = {};
  std::array<SubpassAttachment, kMaxColorTargets + 1> resolves = {};
  VkImageAspectFlags resolved_depth_stencil = 0;
  uint32_t view_mask = 0;
  Dependency dependency;  // All those that lead to it from elsewhere.
};

class RenderPass : public DeviceObject<RenderPass, VkRenderPass> {
 public:
  struct AttachmentInfo {
    VkFormat format;
    uint32_t samples;
    VkImageAspectFlags cleared_aspects;
    uint32_t used_views;
  };

  using DeviceObject::DeviceObject;

  // For both versions of VkRenderPassCreateInfo.
  template <typename Info>
  VkResult init(const Info& info);

  std::span<const AttachmentInfo> attachments() const { return attachments_.span(); }
  std::span<const Subpass> subpasses() const { return subpasses_.span(); }
  const Dependency& final_dependency() const { return final_dependency_; }
  TargetFormats formats(uint32_t subpass) const;

 private:
  template <typename Description>
  void add_subpass(const Description& description, uint32_t view_mask);
  template <typename Reference>
  SubpassAttachment use(const Reference* reference, uint32_t view_mask);

  HostVec<AttachmentInfo> attachments_{allocator()};
  HostVec<Subpass> subpasses_{allocator()};
  Dependency final_dependency_;
};

class Framebuffer : public DeviceObject<Framebuffer, VkFramebuffer> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkFramebufferCreateInfo& info);

  std::span<const VkImageView> views() const { return views_.span(); }  // None if it is imageless.
  uint32_t layer_count() const { return layer_count_; }

 private:
  HostVec<VkImageView> views_{allocator()};
  uint32_t layer_count_ = 1;
};

}  // namespace scoria::vk
