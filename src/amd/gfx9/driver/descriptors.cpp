// Vega's descriptors name a format by two numbers, and an image's has the pitch of its chain.
#include "amd/gfx9/driver/gfx9.h"
#include "amd/gfx9/hw/formats.h"

namespace scoria::amd::gfx9 {
namespace {

using pm4::ImageType;

// Shaders give a 1D image a second coordinate.
ImageType stored_type(ImageType type) {
  if (type == ImageType::d1) return ImageType::d2;
  return type == ImageType::d1_array ? ImageType::d2_array : type;
}

}  // namespace

// The stride alone chooses how bounds are checked.
BufferDescriptorWords pack_buffer(const pm4::BufferDescriptor& descriptor) {
  const SplitFormat format = split_format(descriptor.format);
  return own::BufferDescriptor{.address = descriptor.address,
                               .stride = descriptor.stride,
                               .records = descriptor.records,
                               .x = descriptor.x,
                               .y = descriptor.y,
                               .z = descriptor.z,
                               .w = descriptor.w,
                               .number_format = static_cast<own::NumberFormat>(format.number),
                               .data_format = static_cast<own::DataFormat>(format.data)}
      .pack();
}

ImageDescriptorWords pack_image(const pm4::ImageDescriptor& descriptor, uint32_t chain_pitch) {
  const SplitFormat format = split_format(descriptor.format);
  return own::ImageDescriptor{.address = descriptor.address,
                              .data_format = static_cast<own::DataFormat>(format.data),
                              .number_format = static_cast<own::NumberFormat>(format.number),
                              .width = descriptor.width,
                              .height = descriptor.height,
                              .perf_mod = descriptor.perf_mod,
                              .x = descriptor.x,
                              .y = descriptor.y,
                              .z = descriptor.z,
                              .w = descriptor.w,
                              .base_level = descriptor.base_level,
                              .last_level = descriptor.last_level,
                              .sw_mode = descriptor.sw_mode,
                              .type = stored_type(descriptor.type),
                              .depth = descriptor.depth,
                              .pitch = chain_pitch - 1,
                              .bc_swizzle = descriptor.bc_swizzle,
                              .base_array = descriptor.base_array,
                              .max_mip = descriptor.max_mip}
      .pack();
}

SamplerDescriptorWords pack_sampler(const pm4::SamplerDescriptor& descriptor) {
  auto sampler = own::SamplerDescriptor::unpack(descriptor.pack().data());
  sampler.compat_mode = true;
  sampler.filter_prec_fix = true;
  return sampler.pack();
}

}  // namespace scoria::amd::gfx9
