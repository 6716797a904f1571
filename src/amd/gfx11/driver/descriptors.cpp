// RDNA3's descriptors number formats anew, and have some fields elsewhere.
#include "amd/gfx11/driver/gfx11.h"
#include "amd/gfx11/hw/formats.h"

namespace scoria::amd::gfx11 {

BufferDescriptorWords pack_buffer(const pm4::BufferDescriptor& descriptor) {
  return own::BufferDescriptor{
      .address = descriptor.address,
      .stride = descriptor.stride,
      .records = descriptor.records,
      .x = descriptor.x,
      .y = descriptor.y,
      .z = descriptor.z,
      .w = descriptor.w,
      .format = static_cast<own::TexelFormat>(format_code(descriptor.format)),
      .out_of_bounds = descriptor.out_of_bounds}
      .pack();
}

ImageDescriptorWords pack_image(const pm4::ImageDescriptor& descriptor, uint32_t /*chain_pitch*/) {
  return own::ImageDescriptor{
      .address = descriptor.address,
      .max_mip = descriptor.max_mip,
      .format = static_cast<own::TexelFormat>(format_code(descriptor.format)),
      .width = descriptor.width,
      .height = descriptor.height,
      .x = descriptor.x,
      .y = descriptor.y,
      .z = descriptor.z,
      .w = descriptor.w,
      .base_level = descriptor.base_level,
      .last_level = descriptor.last_level,
      .sw_mode = descriptor.sw_mode,
      .bc_swizzle = descriptor.bc_swizzle,
      .type = descriptor.type,
      .depth = descriptor.depth,
      .base_array = descriptor.base_array,
      .perf_mod = descriptor.perf_mod}
      .pack();
}

// Only the index into a table of border colours has moved, and there is no such table.
SamplerDescriptorWords pack_sampler(const pm4::SamplerDescriptor& descriptor) {
  return descriptor.pack();
}

// The ring has each parameter of 32 vertices together.
BufferDescriptorWords attribute_ring_descriptor(const DeviceInfo& info, uint64_t address,
                                                uint32_t parameters) {
  constexpr uint32_t kParameterBytes = 16;
  constexpr uint32_t kGroupsOf32 = 2;
  return own::BufferDescriptor{.address = address,
                               .stride = parameters * kParameterBytes,
                               .swizzle_enable = own::BufferSwizzle::bytes16,
                               .records = kAttributeRingBytesPerEngine * info.shader_engines,
                               .x = pm4::Swizzle::x,
                               .y = pm4::Swizzle::y,
                               .z = pm4::Swizzle::z,
                               .w = pm4::Swizzle::w,
                               .format = own::TexelFormat::r32g32b32a32_float,
                               .index_stride = kGroupsOf32,
                               .out_of_bounds = pm4::OutOfBounds::structured_with_offset}
      .pack();
}

}  // namespace scoria::amd::gfx11
