#include "vulkan/meta/paint.h"

#include <bit>
#include <cstdlib>

#include "vulkan/device.h"
#include "vulkan/meta/launch.h"
#include "vulkan/meta/paint_shader.h"
#include "vulkan/pipeline_state.h"

namespace scoria::vk::meta {
namespace {

using Source = PaintShader::Source;
using Number = PaintShader::Number;
using Output = PaintShader::Output;

constexpr VkColorComponentFlags kAllComponents = 0xf;
constexpr uint32_t kStencilBits = 8;

Number number_of(VkFormat format) {
  const Numeric numeric = format_info(format).numeric();
  if (numeric == Numeric::uint) return Number::uint;
  return numeric == Numeric::sint ? Number::sint : Number::real;
}

// One draw over a rectangle of the current attachments. At first it writes nothing.
class Stroke {
 public:
  Stroke(CommandBuffer& commands, const VkRect2D& rect) : commands_(commands) {
    state_.formats = commands.rendering().formats();
    state_.viewports.scissors[0] = rect;
    state_.viewports.viewports[0] = {static_cast<float>(rect.offset.x),
                                     static_cast<float>(rect.offset.y),
                                     static_cast<float>(rect.extent.width),
                                     static_cast<float>(rect.extent.height),
                                     0,
                                     1};
  }

  void write_color(size_t target) { state_.blend.targets[target].colorWriteMask = kAllComponents; }
  void resolve() { state_.blend.resolves = true; }
  void write_depth() { state_.depth_stencil.depth_test = state_.depth_stencil.depth_write = true; }

  void write_depth(float depth) {
    write_depth();
    VkViewport& viewport = state_.viewports.viewports[0];
    viewport.minDepth = viewport.maxDepth = depth;
  }

  void write_stencil(uint32_t value, uint32_t mask) {
    DepthStencil& tests = state_.depth_stencil;
    tests.stencil_test = true;
    tests.front = tests.back = {.passOp = VK_STENCIL_OP_REPLACE,
                                .compareOp = VK_COMPARE_OP_ALWAYS,
                                .writeMask = mask,
                                .reference = value & mask};
  }

  void draw(const PaintShader& shader, Arguments& arguments) {
    const VkExtent2D extent = state_.viewports.scissors[0].extent;
    if (extent.width == 0 || extent.height == 0) return;
    simplify(state_);
    GraphicsKey key = key_for(state_);
    key.sample_shading = shader.source == Source::same_sample;
    const CoverShader cover;
    if (const BoundState* bound = arguments.bind(std::array{Recipe(cover), Recipe(shader)}, key)) {
      commands_.encoder().draw(*bound, state_, {.count = 3});
      commands_.rendering().invalidate();
    }
  }

 private:
  CommandBuffer& commands_;
  GraphicsState state_;
};

VkRect2D rect_of(const Surface& surface, VkExtent3D extent) {
  return {{static_cast<int32_t>(surface.offset[0]), static_cast<int32_t>(surface.offset[1])},
          {extent.width, extent.height}};
}

size_t attachment_for(const Surface& surface) {
  return surface.view.aspects == VK_IMAGE_ASPECT_COLOR_BIT ? 0 : RenderingInfo::kDepthStencil;
}

// Calls the function with the number of each layer of the region, while that is attached.
template <typename Paint>
void attach_layers(CommandBuffer& commands, const Surface& destination, VkExtent3D extent,
                   const Paint& paint) {
  for (uint32_t i = 0; i < extent.depth; ++i) {
    ImageViewDescription view = as_target(destination.view);
    view.base_layer += destination.offset[2] + i;
    view.layer_count = 1;
    RenderingInfo info{.area = rect_of(destination, extent)};
    info.attachments[attachment_for(destination)] = {&view, destination.view.aspects};
    commands.rendering().begin_targets(info);
    paint(i);
    commands.rendering().end_targets();
  }
}

// The same between barriers, as a transfer needs.
template <typename Paint>
void paint_layers(CommandBuffer& commands, const Surface& destination, VkExtent3D extent,
                  const Paint& paint) {
  commands.full_barrier();
  attach_layers(commands, destination, extent, paint);
  commands.full_barrier();
}

// Makes a fragment read the source's texel at the same place in the region.
PaintShader::Parameters moved(const Surface& source, const Surface& destination, uint32_t layer) {
  const auto shift = [&](size_t axis) {
    return static_cast<float>(source.offset[axis]) - static_cast<float>(destination.offset[axis]);
  };
  return {.origin = {shift(0), shift(1), static_cast<float>(source.offset[2] + layer)}};
}

Surface one_aspect(Surface surface, VkImageAspectFlags aspects) {
  surface.view.aspects = aspects;
  surface.view.format = surface.view.plane().format;
  return surface;
}

// Calls the function with the aspects in groups that lie in one plane of each image.
template <typename Function>
void for_each_plane(const Surface& a, const Surface& b, VkImageAspectFlags aspects,
                    const Function& function) {
  a.view.layout->for_each_plane(aspects, [&](VkImageAspectFlags in_plane) {
    function(one_aspect(a, in_plane), one_aspect(b, in_plane));
  });
}

void copy_layer(CommandBuffer& commands, const Surface& source, const VkRect2D& rect,
                PaintShader::Parameters parameters, VkImageAspectFlags aspects) {
  const auto draw = [&](Stroke& stroke, const ImageViewDescription& view, Number number,
                        Output output) {
    Arguments arguments(commands, parameters);
    arguments.add_image(view, ImageAccess::sampled);
    stroke.draw({Source::same_sample, number, output}, arguments);
  };
  if (aspects & VK_IMAGE_ASPECT_COLOR_BIT) {
    Stroke stroke(commands, rect);
    stroke.write_color(0);
    draw(stroke, source.view, Number::uint, Output::color);
  }
  if (aspects & VK_IMAGE_ASPECT_DEPTH_BIT) {
    Stroke stroke(commands, rect);
    stroke.write_depth();
    draw(stroke, one_aspect(source, VK_IMAGE_ASPECT_DEPTH_BIT).view, Number::real, Output::depth);
  }
  if (!(aspects & VK_IMAGE_ASPECT_STENCIL_BIT)) return;
  // Not every GPU lets a shader give the stencil value, so each bit is a draw.
  clear_attachment(commands, RenderingInfo::kDepthStencil, VK_IMAGE_ASPECT_STENCIL_BIT, {}, rect);
  for (uint32_t bit = 0; bit < kStencilBits; ++bit) {
    Stroke stroke(commands, rect);
    parameters.constant[0] = 1U << bit;
    stroke.write_stencil(UINT32_MAX, parameters.constant[0]);
    draw(stroke, one_aspect(source, VK_IMAGE_ASPECT_STENCIL_BIT).view, Number::uint,
         Output::stencil_bit);
  }
}

bool resolve_by_blending(CommandBuffer& commands, const Surface& source, const Surface& destination,
                         VkExtent3D extent) {
  if (source.offset != destination.offset ||
      !commands.device().hardware().resolves_by_blending(source.view, destination.view)) {
    return false;
  }
  const std::array views = {as_target(source.view), as_target(destination.view)};
  RenderingInfo info{.area = rect_of(destination, extent)};
  for (size_t i = 0; i < views.size(); ++i) info.attachments[i] = {&views[i], views[i].aspects};
  commands.rendering().begin_targets(info);
  Stroke stroke(commands, info.area);
  stroke.write_color(0);
  stroke.resolve();
  Arguments arguments(commands, PaintShader::Parameters{});
  stroke.draw({Source::constant, Number::real, Output::color}, arguments);
  commands.rendering().end_targets();
  return true;
}

void resolve_color(CommandBuffer& commands, const Surface& source, const Surface& destination,
                   VkExtent3D extent) {
  const Number number = number_of(source.view.format);
  if (number == Number::real && source.view.format == destination.view.format &&
      (copy_by_blitter(commands, source, destination, extent, source.view.format) ||
       resolve_by_blending(commands, source, destination, extent))) {
    return;
  }
  const uint32_t samples = number == Number::real ? source.view.layout->image.samples : 1;
  attach_layers(commands, destination, extent, [&](uint32_t layer) {
    Arguments arguments(commands, moved(source, destination, layer));
    arguments.add_image(source.view, ImageAccess::sampled);
    Stroke stroke(commands, rect_of(destination, extent));
    stroke.write_color(0);
    stroke.draw({Source::average, number, Output::color, 0, static_cast<uint8_t>(samples)},
                arguments);
  });
}

// Along one axis of a blit, destination coordinate d reads the source at origin + d * step.
struct Axis {
  Axis(const Box& source, const Box& destination, size_t axis) {
    const int32_t from = destination.corners[0][axis];
    const int32_t to = destination.corners[1][axis];
    first = std::min(from, to);
    count = std::abs(to - from);
    if (count == 0) return;
    step = static_cast<double>(source.corners[1][axis] - source.corners[0][axis]) / (to - from);
    origin = source.corners[0][axis] - from * step;
  }

  double at(double position) const { return origin + position * step; }

  uint32_t first = 0;
  uint32_t count = 0;
  double origin = 0;
  double step = 0;
};

using Axes = std::array<Axis, 3>;

// These have the same format on both sides and no filter, so their bits can be copied.
void blit_depth_stencil(CommandBuffer& commands, const Box& source, const Surface& destination,
                        const Axes& axes) {
  const auto& [x, y, z] = axes;
  const VkExtent3D size = source.view.layout->image.level_extent(source.view.base_level);
  const CopyShader::Scaling scaling{
      .origin = {static_cast<float>(x.at(x.first)), static_cast<float>(y.at(y.first))},
      .step = {static_cast<float>(x.step), static_cast<float>(y.step)},
      .last = {static_cast<float>(size.width - 1), static_cast<float>(size.height - 1)}};
  const VkExtent3D extent{x.count, y.count, z.count};
  const Surface start{source.view, {0, 0, static_cast<uint32_t>(source.corners[0][2])}};
  for_each_plane(start, destination, source.view.aspects, [&](const auto& from, const auto& to) {
    copy_scaled(commands, from, to, extent, scaling);
  });
}

void blit_color(CommandBuffer& commands, const ImageViewDescription& source,
                const Surface& destination, const Axes& axes, VkFilter filter) {
  constexpr Source kSources[] = {Source::filtered_1d, Source::filtered_2d, Source::filtered_3d};
  constexpr VkSamplerAddressMode kClamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  const ImageDescription& image = source.layout->image;
  const VkExtent3D size = image.level_extent(source.base_level);
  const VkExtent3D extent{axes[0].count, axes[1].count, axes[2].count};
  paint_layers(commands, destination, extent, [&](uint32_t layer) {
    const auto& [x, y, z] = axes;
    const double slice = z.at(z.first + layer + 0.5);
    const double r = image.type == VK_IMAGE_TYPE_3D ? slice / size.depth : static_cast<int>(slice);
    Arguments arguments(
        commands, PaintShader::Parameters{
                      .origin = {static_cast<float>(x.origin / size.width),
                                 static_cast<float>(y.origin / size.height), static_cast<float>(r)},
                      .step = {static_cast<float>(x.step / size.width),
                               static_cast<float>(y.step / size.height)}});
    arguments.add_sampled_image(source, {.magnification = filter,
                                         .minification = filter,
                                         .address_modes = {kClamp, kClamp, kClamp}});
    Stroke stroke(commands, rect_of(destination, extent));
    stroke.write_color(0);
    stroke.draw({kSources[image.type], number_of(source.format), Output::color}, arguments);
  });
}

}  // namespace

void clear_attachment(CommandBuffer& commands, size_t attachment, VkImageAspectFlags aspects,
                      const VkClearValue& value, const VkRect2D& rect) {
  Stroke stroke(commands, rect);
  PaintShader shader;
  PaintShader::Parameters parameters;
  if (attachment == RenderingInfo::kDepthStencil) {
    if (aspects & VK_IMAGE_ASPECT_DEPTH_BIT) stroke.write_depth(value.depthStencil.depth);
    if (aspects & VK_IMAGE_ASPECT_STENCIL_BIT) {
      stroke.write_stencil(value.depthStencil.stencil, UINT8_MAX);
    }
  } else {
    const VkFormat format = commands.rendering().formats().colors[attachment];
    if (format == VK_FORMAT_UNDEFINED) return;
    stroke.write_color(attachment);
    shader = {Source::constant, number_of(format), Output::color, static_cast<uint8_t>(attachment)};
    parameters.constant = std::bit_cast<RawTexel>(value.color);
  }
  Arguments arguments(commands, parameters);
  stroke.draw(shader, arguments);
}

void resolve(CommandBuffer& commands, VkImageAspectFlags aspects, const Surface& source,
             const Surface& destination, VkExtent3D extent) {
  commands.full_barrier();
  if (aspects == VK_IMAGE_ASPECT_COLOR_BIT) {
    resolve_color(commands, source, destination, extent);
  } else {
    for_each_plane(source, destination, aspects,
                   [&](const auto& from, const auto& to) { copy(commands, from, to, extent); });
  }
  commands.full_barrier();
}

void blit(CommandBuffer& commands, const Box& source, const Box& destination, VkFilter filter) {
  const Axes axes = {Axis(source, destination, 0), Axis(source, destination, 1),
                     Axis(source, destination, 2)};
  if (axes[0].count == 0 || axes[1].count == 0 || axes[2].count == 0) return;
  const Surface start{destination.view, {axes[0].first, axes[1].first, axes[2].first}};
  if (source.view.aspects == VK_IMAGE_ASPECT_COLOR_BIT) {
    blit_color(commands, source.view, start, axes, filter);
  } else {
    blit_depth_stencil(commands, source, start, axes);
  }
}

void copy_by_drawing(CommandBuffer& commands, const Surface& source, const Surface& destination,
                     VkExtent3D extent) {
  Surface from = source;
  Surface to = destination;
  if (to.view.aspects == VK_IMAGE_ASPECT_COLOR_BIT) {
    from.view.format = to.view.format = raw_format(format_info(to.view.format).block_bytes);
  }
  paint_layers(commands, to, extent, [&](uint32_t layer) {
    copy_layer(commands, from, rect_of(to, extent), moved(from, to, layer), to.view.aspects);
  });
}

void fill_by_drawing(CommandBuffer& commands, const Surface& destination, VkExtent3D extent,
                     const VkClearValue& value) {
  paint_layers(commands, destination, extent, [&](uint32_t) {
    clear_attachment(commands, attachment_for(destination), destination.view.aspects, value,
                     rect_of(destination, extent));
  });
}

}  // namespace scoria::vk::meta
