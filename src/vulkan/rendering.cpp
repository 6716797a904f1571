#include "vulkan/rendering.h"

#include <bit>

#include "util/bits.h"
#include "vulkan/command_buffer.h"
#include "vulkan/meta/paint.h"
#include "vulkan/pipeline_state.h"

namespace scoria::vk {
namespace {

TargetFormats formats_of(const RenderingInfo& info) {
  TargetFormats formats;
  for (size_t i = 0; i < info.attachments.size(); ++i) {
    const Attachment& attachment = info.attachments[i];
    if (!attachment.view) continue;
    formats.samples = std::max(formats.samples, attachment.view->layout->image.samples);
    if (i != RenderingInfo::kDepthStencil) {
      formats.colors[i] = attachment.view->format;
      continue;
    }
    formats.depth_stencil = attachment.view->layout->image.format;
    formats.has_depth = attachment.aspects & VK_IMAGE_ASPECT_DEPTH_BIT;
    formats.has_stencil = attachment.aspects & VK_IMAGE_ASPECT_STENCIL_BIT;
  }
  return formats;
}

// Calls the function with each layer of the views, or without multiview of the range.
template <typename Function>
void for_each_layer(uint32_t view_mask, uint32_t views, uint32_t first, uint32_t count,
                    const Function& function) {
  if (view_mask != 0) return for_each_bit(view_mask & views, function);
  for (uint32_t i = 0; i < count; ++i) function(first + i);
}

}  // namespace

ImageViewDescription as_target(ImageViewDescription view) {
  const ImageDescription& image = view.layout->image;
  if (view.aspects != VK_IMAGE_ASPECT_COLOR_BIT) {
    view.aspects = format_info(image.format).aspects;
    view.format = image.format;
  }
  view.type =
      image.type == VK_IMAGE_TYPE_1D ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_2D_ARRAY;
  view.level_count = 1;
  return view;
}

void Rendering::reset() {
  state_ = {};
  info_ = {};
  layer_ = 0;
  has_targets_ = false;
  switches_.clear();
}

uint32_t Rendering::view_count() const { return std::max(std::popcount(info_.view_mask), 1); }

void Rendering::begin(const RenderingInfo& info) {
  begin_targets(info);
  for (size_t i = 0; i < info.attachments.size(); ++i) {
    const Attachment& attachment = info.attachments[i];
    if (!attachment.view || attachment.cleared_aspects == 0) continue;
    clear(i, attachment.cleared_aspects, attachment.clear_value, {info.area, 0, info.layer_count},
          attachment.cleared_views);
  }
}

void Rendering::end() {
  const RenderingInfo info = info_;
  end_targets();
  for (const Attachment& attachment : info.attachments) {
    if (!attachment.view || !attachment.resolve_view || attachment.resolved_aspects == 0) continue;
    for_each_layer(info.view_mask, UINT32_MAX, 0, info.layer_count, [&](uint32_t layer) {
      const std::array offset = {static_cast<uint32_t>(info.area.offset.x),
                                 static_cast<uint32_t>(info.area.offset.y), layer};
      meta::resolve(commands_, attachment.resolved_aspects, {as_target(*attachment.view), offset},
                    {as_target(*attachment.resolve_view), offset},
                    {info.area.extent.width, info.area.extent.height, 1});
    });
  }
}

void Rendering::begin_targets(const RenderingInfo& info) {
  info_ = info;
  layer_ = 0;
  has_targets_ = true;
  set_formats(formats_of(info));
  point_at_layer();
}

void Rendering::end_targets() {
  if (!std::exchange(has_targets_, false)) return;
  commands_.encoder().end_rendering();
  info_ = {};
  commands_.end_operation();
}

void Rendering::inherit(const TargetFormats& formats, uint32_t view_mask) {
  info_ = {.view_mask = view_mask};
  set_formats(formats);
}

// The pipeline has the number of samples for the application's draws, and it may have been bound
// already.
void Rendering::set_formats(TargetFormats formats) {
  formats_ = formats;
  formats.samples = state_.formats.samples;
  state_.formats = formats;
}

void Rendering::point_at_layer() {
  const auto target = [&](const Attachment& attachment) {
    if (!attachment.view) return ImageViewDescription{};
    ImageViewDescription view = as_target(*attachment.view);
    const uint32_t skipped = std::min(layer_, view.layer_count - 1);
    view.base_layer += skipped;
    view.layer_count -= skipped;
    return view;
  };
  RenderTargets targets{.depth_stencil = target(info_.attachments[RenderingInfo::kDepthStencil]),
                        .area = info_.area,
                        .layer_count = info_.view_mask || layer_ != 0 ? 1 : info_.layer_count};
  std::transform(info_.attachments.begin(), info_.attachments.begin() + kMaxColorTargets,
                 targets.colors.begin(), target);
  commands_.encoder().begin_rendering(targets);
  invalidate();
}

void Rendering::select_layer(uint32_t layer) {
  if (std::exchange(layer_, layer) == layer) return;
  if (has_targets_) {
    commands_.encoder().end_rendering();
    point_at_layer();
  } else {
    commands_.stream().fail(switches_.push_back({commands_.stream().word_count(), layer}));
    invalidate();
  }
}

void Rendering::invalidate() {
  state_.changed = {};
  commands_.bind_point(VK_PIPELINE_BIND_POINT_GRAPHICS).state.changed = {};
}

void Rendering::draw(Draw draw) {
  BoundState& bound = commands_.bind_point(VK_PIPELINE_BIND_POINT_GRAPHICS).state;
  if (!bound.shader) return;
  for_each_layer(info_.view_mask, UINT32_MAX, 0, 1, [&](uint32_t view) {
    select_layer(view);
    if (state_.changed.bits != 0) {
      simplified_ = state_;
      simplify(simplified_);
    }
    draw.view_index = view;
    commands_.encoder().draw(bound, simplified_, draw);
    bound.changed = Changes::none();
    state_.changed = simplified_.changed = {0};
  });
}

void Rendering::clear(size_t attachment, VkImageAspectFlags aspects, const VkClearValue& value,
                      const VkClearRect& rect, uint32_t views) {
  for_each_layer(info_.view_mask, views, rect.baseArrayLayer, rect.layerCount, [&](uint32_t layer) {
    select_layer(layer);
    meta::clear_attachment(commands_, attachment, aspects, value, rect.rect);
  });
}

void Rendering::execute(CommandBuffer& secondary) {
  const CommandStream& stream = secondary.stream();
  if (has_targets_) select_layer(0);
  size_t copied = 0;
  for (const auto [position, layer] : secondary.rendering().switches_) {
    commands_.stream().append(stream, std::exchange(copied, position), position);
    select_layer(layer);
  }
  commands_.stream().append(stream, copied, stream.word_count());
  invalidate();
}

}  // namespace scoria::vk
