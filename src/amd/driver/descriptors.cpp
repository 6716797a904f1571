#include "amd/driver/descriptors.h"

#include <algorithm>
#include <bit>

#include "amd/driver/formats.h"
#include "amd/driver/images.h"
#include "util/bits.h"

namespace scoria::amd {
namespace {

using namespace pm4;

constexpr uint32_t kPerformanceModulation = 4;  // Scales the samplers' trade-offs by one.
constexpr uint32_t kLevelFractionBits = 8;
constexpr float kLastLevel = 15;
constexpr float kLargestBias = 16;
constexpr uint32_t kLeastPerformanceMip = 6;

// A view of one layer among several is an array too, or the hardware would ignore its base.
ImageType image_type(const vk::ImageViewDescription& view, vk::ImageAccess access) {
  const vk::ImageDescription& image = view.layout->image;
  if (view.type == VK_IMAGE_VIEW_TYPE_3D) return ImageType::d3;
  const bool is_cube =
      view.type == VK_IMAGE_VIEW_TYPE_CUBE || view.type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  if (is_cube && access == vk::ImageAccess::sampled) return ImageType::cube;
  const bool is_array = image.layers > 1 || image.type == VK_IMAGE_TYPE_3D ||
                        view.type == VK_IMAGE_VIEW_TYPE_1D_ARRAY ||
                        view.type == VK_IMAGE_VIEW_TYPE_2D_ARRAY;
  if (image.samples > 1) return is_array ? ImageType::d2_msaa_array : ImageType::d2_msaa;
  if (image.type == VK_IMAGE_TYPE_1D) return is_array ? ImageType::d1_array : ImageType::d1;
  return is_array ? ImageType::d2_array : ImageType::d2;
}

uint32_t fixed_level(float level, float least, float most) {
  return static_cast<int32_t>(std::clamp(level, least, most) * (1 << kLevelFractionBits));
}

Wrap wrap(VkSamplerAddressMode mode) {
  constexpr std::array kWraps = {Wrap::repeat, Wrap::mirror, Wrap::clamp_to_edge,
                                 Wrap::clamp_to_border, Wrap::mirror_once_to_edge};
  return kWraps[mode];
}

Filter filter(VkFilter filter, bool anisotropic) {
  if (filter == VK_FILTER_NEAREST) return anisotropic ? Filter::anisotropic_point : Filter::point;
  return anisotropic ? Filter::anisotropic_bilinear : Filter::bilinear;
}

BufferDescriptor raw_buffer(vk::BufferRange range) {
  return {.address = range.address,
          .records = low_word(std::min<uint64_t>(range.size, UINT32_MAX)),
          .x = Swizzle::x,
          .y = Swizzle::y,
          .z = Swizzle::z,
          .w = Swizzle::w,
          .format = TexelFormat::r32_float,
          .resource_level = true,
          .out_of_bounds = OutOfBounds::raw};
}

BufferDescriptor structured_buffer(uint64_t address, uint32_t stride, uint64_t records) {
  BufferDescriptor descriptor = raw_buffer({address, records});
  descriptor.stride = stride;
  descriptor.out_of_bounds = OutOfBounds::structured;
  return descriptor;
}

}  // namespace

BufferDescriptorWords buffer_descriptor(const GenerationOps& ops, vk::BufferRange range) {
  return ops.pack_buffer(raw_buffer(range));
}

BufferDescriptorWords texel_buffer_descriptor(const GenerationOps& ops,
                                              const vk::TexelBufferDescription& view) {
  const vk::FormatInfo& format = vk::format_info(view.format);
  return ops.pack_buffer({.address = view.address,
                          .stride = format.block_bytes,
                          .records = view.texel_count,
                          .x = channel_for(format, vk::Swizzle::r),
                          .y = channel_for(format, vk::Swizzle::g),
                          .z = channel_for(format, vk::Swizzle::b),
                          .w = channel_for(format, vk::Swizzle::a),
                          .format = texel_format(format),
                          .resource_level = true,
                          .out_of_bounds = OutOfBounds::structured_with_offset});
}

// The instruction names the format. Without a stride, the bounds must count in bytes, and GFX9
// checks none if they are zero too.
BufferDescriptorWords attribute_descriptor(const GenerationOps& ops,
                                           const vk::VertexInput::Attribute& attribute,
                                           const vk::VertexBuffer& buffer) {
  const uint32_t bytes = vk::format_info(attribute.format).block_bytes;
  const uint64_t address = buffer.range.address + attribute.offset;
  const uint64_t end = attribute.offset + bytes;
  if (buffer.range.size < end) return ops.pack_buffer(structured_buffer(0, bytes, 0));
  if (buffer.stride == 0) return buffer_descriptor(ops, {address, bytes});
  const uint64_t records = (buffer.range.size - end) / buffer.stride + 1;
  return ops.pack_buffer(structured_buffer(address, buffer.stride, records));
}

ImageDescriptorWords image_descriptor(const GenerationOps& ops,
                                      const vk::ImageViewDescription& view,
                                      vk::ImageAccess access) {
  const vk::ImageDescription& image = view.layout->image;
  const vk::FormatInfo& format = vk::format_info(view.format);
  const SurfaceView surface = surface_view(view, view.plane());
  const ImageType type = image_type(view, access);
  const uint32_t samples_log2 = std::countr_zero(image.samples);
  // The three colours of any border are equal, so only the place of alpha matters.
  const bool alpha_is_first = format.index_of(vk::Channel::a) == 0;
  const ImageDescriptor descriptor = {
      .address = surface.address / kSurfaceAddressUnit,
      .format = texel_format(format),
      .width = surface.extent.width - 1,
      .height = surface.extent.height - 1,
      .resource_level = true,
      .x = channel_for(format, view.swizzle[0]),
      .y = channel_for(format, view.swizzle[1]),
      .z = channel_for(format, view.swizzle[2]),
      .w = channel_for(format, view.swizzle[3]),
      .base_level = surface.base_level,
      .last_level = samples_log2 + surface.base_level + view.level_count - 1,
      .sw_mode = surface.mode,
      .bc_swizzle = alpha_is_first ? BorderSwizzle::wzyx : BorderSwizzle::xyzw,
      .type = type,
      .depth = (type == ImageType::d3 ? surface.depth : surface.base_layer + view.layer_count) - 1,
      .base_array = surface.base_layer,
      .max_mip = samples_log2 + surface.levels - 1,
      .perf_mod = kPerformanceModulation};
  return ops.pack_image(descriptor, surface.chain_pitch);
}

SamplerDescriptorWords sampler_descriptor(const GenerationOps& ops,
                                          const vk::SamplerDescription& sampler) {
  const uint32_t ratio = std::bit_width(static_cast<uint32_t>(sampler.max_anisotropy)) - 1;
  const bool is_nearest =
      sampler.magnification == VK_FILTER_NEAREST && sampler.minification == VK_FILTER_NEAREST;
  // Vulkan numbers comparisons and reductions alike, and has each border as float and as integer.
  const SamplerDescriptor descriptor = {
      .wrap_x = wrap(sampler.address_modes[0]),
      .wrap_y = wrap(sampler.address_modes[1]),
      .wrap_z = wrap(sampler.address_modes[2]),
      .max_aniso_ratio = ratio,
      .compare = static_cast<Comparison>(sampler.compare_op),
      .force_unnormalized = sampler.unnormalized,
      .aniso_threshold = ratio / 2,
      .aniso_bias = ratio,
      .trunc_coord = is_nearest,
      .reduction = static_cast<Reduction>(sampler.reduction),
      .min_lod = fixed_level(sampler.min_lod, 0, kLastLevel),
      .max_lod = fixed_level(sampler.max_lod, 0, kLastLevel),
      .perf_mip = ratio != 0 ? ratio + kLeastPerformanceMip : 0,
      .lod_bias = fixed_level(sampler.lod_bias, -kLargestBias, kLargestBias),
      .mag_filter = filter(sampler.magnification, ratio != 0),
      .min_filter = filter(sampler.minification, ratio != 0),
      .mip_filter =
          sampler.mipmap == VK_SAMPLER_MIPMAP_MODE_LINEAR ? MipFilter::linear : MipFilter::point,
      .border_color = static_cast<BorderColor>(sampler.border / 2)};
  return ops.pack_sampler(descriptor);
}

}  // namespace scoria::amd
