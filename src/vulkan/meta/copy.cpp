#include "vulkan/meta/copy.h"

#include <bit>

#include "util/bits.h"
#include "vulkan/device.h"
#include "vulkan/meta/launch.h"
#include "vulkan/meta/paint.h"

namespace scoria::vk::meta {
namespace {

using Shape = CopyShader::Shape;

constexpr uint32_t kPackedDepthBits = 24;

bool is_compressed(const Surface& surface) {
  return !surface.is_buffer() && format_info(surface.view.format).is_compressed();
}

// The aspect, if the surface is one half of each word of a D24S8 plane, and else 0.
VkImageAspectFlags packed_aspect(const Surface& surface) {
  const bool is_half = !surface.is_buffer() && std::has_single_bit(surface.view.aspects) &&
                       surface.view.plane().format == VK_FORMAT_D24_UNORM_S8_UINT;
  return is_half ? surface.view.aspects : 0;
}

Surface advance(Surface surface, uint32_t rows, uint32_t slices) {
  surface.offset[1] += rows;
  surface.offset[2] += slices;
  surface.address +=
      (uint64_t{rows} * surface.row_pitch + slices * surface.slice_pitch) * surface.block_bytes;
  return surface;
}

// One dispatch, whose region a view of each surface can hold.
class Piece {
 public:
  Piece(CommandBuffer& commands, VkExtent3D extent) : commands_(commands), extent_(extent) {}

  // Whether a view of the surface can hold the region.
  bool fits(const Surface& surface) const {
    if (!surface.is_buffer()) return extent_.depth == 1 || !is_sliced(surface);
    return blocks_before(surface) + span_of(surface) <= limits().maxTexelBufferElements;
  }

  // `source` is null for a fill.
  void run(CopyShader shader, CopyShader::Parameters parameters, const Surface* source,
           const Surface& destination) const {
    const VkImageAspectFlags half =
        packed_aspect(destination) | (source ? packed_aspect(*source) : 0);
    const uint32_t samples = destination.is_buffer() ? 1 : destination.view.layout->image.samples;
    shader.source = source ? shape_of(*source) : Shape::constant;
    shader.destination = shape_of(destination);
    shader.masks = half != 0;
    shader.merges = packed_aspect(destination) != 0;
    parameters.extent = {extent_.width, extent_.height};
    parameters.destination = place_of(destination);
    parameters.source = source ? place_of(*source) : parameters.destination;
    parameters.mask = half == VK_IMAGE_ASPECT_STENCIL_BIT ? UINT8_MAX : low_mask(kPackedDepthBits);
    parameters.sample_bits = std::countr_zero(samples);

    Arguments arguments(commands_, parameters);
    bind(arguments, destination, ImageAccess::storage);
    if (source) bind(arguments, *source, ImageAccess::sampled);
    if (shader.merges) bind(arguments, destination, ImageAccess::sampled);
    // To Vulkan the other aspect is other memory, so the application orders no write to it.
    if (shader.merges) commands_.full_barrier();
    const auto [width, height] = shader.workgroup_size();
    arguments.dispatch(Recipe(shader),
                       {div_round_up(extent_.width, width), div_round_up(extent_.height, height),
                        extent_.depth * samples});
    if (shader.merges) commands_.full_barrier();
  }

 private:
  const Properties& limits() const { return commands_.device().description().properties; }

  // Whether each view of it has one layer or slice.
  bool is_sliced(const Surface& surface) const {
    return is_compressed(surface) && (surface.view.type != VK_IMAGE_VIEW_TYPE_3D ||
                                      commands_.device().description().slices_compressed_volumes);
  }

  Shape shape_of(const Surface& surface) const {
    if (surface.is_buffer()) return Shape::buffer;
    if (surface.view.layout->image.samples > 1) return Shape::multisampled;
    if (surface.view.type == VK_IMAGE_VIEW_TYPE_1D_ARRAY) return Shape::array_1d;
    const bool is_volume = surface.view.type == VK_IMAGE_VIEW_TYPE_3D && !is_sliced(surface);
    return is_volume ? Shape::volume : Shape::array_2d;
  }

  // A texel buffer starts at an aligned address, which may lie before the region.
  uint64_t blocks_before(const Surface& buffer) const {
    const uint64_t alignment =
        std::max<uint64_t>(limits().minTexelBufferOffsetAlignment, buffer.block_bytes);
    return buffer.address % alignment / buffer.block_bytes;
  }

  uint64_t span_of(const Surface& buffer) const {
    return (extent_.depth - 1) * buffer.slice_pitch +
           uint64_t{extent_.height - 1} * buffer.row_pitch + extent_.width;
  }

  CopyShader::Place place_of(const Surface& surface) const {
    if (surface.is_buffer()) {
      return {{low_word(blocks_before(surface))}, surface.row_pitch, low_word(surface.slice_pitch)};
    }
    const auto [x, y, z] = surface.offset;
    return {.offset = {x, y, is_sliced(surface) ? 0 : z},
            .shift = packed_aspect(surface) == VK_IMAGE_ASPECT_STENCIL_BIT ? kPackedDepthBits : 0};
  }

  void bind(Arguments& arguments, const Surface& surface, ImageAccess access) const {
    if (surface.is_buffer()) {
      const uint64_t before = blocks_before(surface);
      arguments.add_texel_buffer({.address = surface.address - before * surface.block_bytes,
                                  .texel_count = low_word(before + span_of(surface)),
                                  .format = raw_format(surface.block_bytes)},
                                 access);
      return;
    }
    ImageViewDescription view = surface.view;
    view.aspects &= ~view.aspects + 1;  // Either half names a D24S8 plane.
    view.format = raw_format(format_info(view.plane().format).block_bytes);
    if (is_sliced(surface)) {
      view.type = VK_IMAGE_VIEW_TYPE_2D_ARRAY;
      view.base_layer = surface.offset[2];
      view.layer_count = 1;
    }
    arguments.add_image(view, access);
  }

  CommandBuffer& commands_;
  VkExtent3D extent_;
};

bool can_store(const CommandBuffer& commands, const Surface& destination) {
  return destination.is_buffer() || destination.view.layout->image.samples == 1 ||
         commands.device().description().features.shaderStorageImageMultisample;
}

bool can_draw(CommandBuffer& commands) {
  if (commands.stream().queue() == QueueKind::graphics) return true;
  commands.device().report_error(
      VK_OBJECT_TYPE_COMMAND_BUFFER, commands,
      "this GPU needs a graphics queue to write to a multisampled image");
  commands.stream().fail(VK_ERROR_FEATURE_NOT_PRESENT);
  return false;
}

// Whether each of its texels is just a colour's bytes.
bool is_plain(const Surface& surface) {
  if (surface.is_buffer()) return true;
  const ImageDescription& image = surface.view.layout->image;
  const FormatInfo& format = format_info(image.format);
  return image.samples == 1 && format.is_color() && !format.is_compressed();
}

TexelRows rows_of(const Surface& surface) {
  TexelRows rows = {surface.view, surface.offset[0], surface.offset[1], surface.address,
                    uint64_t{surface.row_pitch} * surface.block_bytes};
  rows.view.base_layer += surface.offset[2];
  return rows;
}

}  // namespace

// It halves a region that no view can hold, so it recurses at most 25 deep.
bool copy_by_blitter(CommandBuffer& commands, const Surface& source, const Surface& destination,
                     VkExtent3D extent, VkFormat format) {
  return extent.depth == 1 &&
         commands.encoder().copy_rectangle(
             {rows_of(source), rows_of(destination), {extent.width, extent.height}, format});
}

void copy(CommandBuffer& commands, const Surface& source,  // NOLINT(misc-no-recursion)
          const Surface& destination, VkExtent3D extent) {
  if (is_plain(source) && is_plain(destination)) {
    const ImageViewDescription& image = source.is_buffer() ? destination.view : source.view;
    const VkFormat format = raw_format(format_info(image.format).block_bytes);
    if (copy_by_blitter(commands, source, destination, extent, format)) return;
  }
  if (!can_store(commands, destination)) {
    if (can_draw(commands)) copy_by_drawing(commands, source, destination, extent);
    return;
  }
  const Piece piece(commands, extent);
  if (piece.fits(source) && piece.fits(destination)) return piece.run({}, {}, &source, destination);
  const uint32_t slices = extent.depth / 2;
  const uint32_t rows = slices == 0 ? extent.height / 2 : 0;
  copy(commands, source, destination,
       {extent.width, rows ? rows : extent.height, slices ? slices : extent.depth});
  copy(commands, advance(source, rows, slices), advance(destination, rows, slices),
       {extent.width, extent.height - rows, extent.depth - slices});
}

void copy_scaled(CommandBuffer& commands, const Surface& source, const Surface& destination,
                 VkExtent3D extent, const CopyShader::Scaling& scaling) {
  Piece(commands, extent).run({.scales = true}, {.scaling = scaling}, &source, destination);
}

void fill(CommandBuffer& commands, const Surface& destination, VkExtent3D extent,
          const VkClearValue& value) {
  if (!can_store(commands, destination)) {
    if (can_draw(commands)) fill_by_drawing(commands, destination, extent, value);
    return;
  }
  const RawTexel texel = pack_texel(format_info(destination.view.plane().format), value);
  Piece(commands, extent).run({}, {.constant = texel}, nullptr, destination);
}

}  // namespace scoria::vk::meta
