#include "sim/amd/descriptors.h"

#include "amd/gfx11/hw/layouts.h"

namespace scoria::sim::amd::gfx11 {
namespace {

namespace own = pm4::gfx11;

pm4::TexelFormat read_format(uint32_t number) {
  using Own = own::TexelFormat;
  using Base = pm4::TexelFormat;
  struct Run {
    Own first;
    Own last;
    Base first_before;
  };
  constexpr Run kRuns[] = {
      {Own::invalid, Own::r16g16_float, Base::invalid},
      {Own::r11g11b10_float, Own::r11g11b10_float, Base::r11g11b10_float},
      {Own::r10g10b10a2_unorm, Own::r32g32b32a32_float, Base::r10g10b10a2_unorm},
      {Own::r8_srgb, Own::r8g8b8a8_srgb, Base::r8_srgb},
      {Own::r9g9b9e5_float, Own::r4g4_unorm, Base::r9g9b9e5_float},
      {Own::bc1_unorm, Own::bc7_srgb, Base::bc1_unorm}};
  for (const auto& [first, last, first_before] : kRuns) {
    if (Own(number) < first || Own(number) > last) continue;
    return Base(static_cast<uint32_t>(first_before) + number - static_cast<uint32_t>(first));
  }
  return kUnknownFormat;
}

BufferResource read_buffer(const uint32_t* words, bool /*indexed*/) {
  const auto given = own::BufferDescriptor::unpack(words);
  BufferResource buffer = common_buffer_fields(given);
  buffer.format = read_format(static_cast<uint32_t>(given.format));
  buffer.out_of_bounds = given.out_of_bounds;
  if (given.out_of_bounds == pm4::OutOfBounds::raw && buffer.swizzle_enable && given.stride != 0) {
    buffer.out_of_bounds = pm4::OutOfBounds::structured_with_offset;
  }
  if (given.swizzle_enable == own::BufferSwizzle::bytes16) buffer.swizzle_bytes = 16;
  buffer.checks_whole_access = true;
  return buffer;
}

ImageResource read_image(const uint32_t* words) {
  const auto given = own::ImageDescriptor::unpack(words);
  ImageResource image = common_image_fields(given);
  image.format = read_format(static_cast<uint32_t>(given.format));
  image.slices_as_layers = given.slices_as_layers;
  image.corner_samples = given.corner_samples;
  return image;
}

pm4::SamplerDescriptor read_sampler(const uint32_t* words) {
  auto sampler = pm4::SamplerDescriptor::unpack(words);
  sampler.border_color_index = own::SamplerDescriptor::unpack(words).border_color_index;
  return sampler;
}

}  // namespace

const DescriptorReader kDescriptorReader = {read_buffer, read_image, read_sampler, read_format};

}  // namespace scoria::sim::amd::gfx11
