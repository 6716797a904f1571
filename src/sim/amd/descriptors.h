// Reads any generation's descriptors into GFX10.3's fields, with what the others have besides.
#pragma once

#include "amd/hw/gpu.h"
#include "amd/hw/pm4/pm4.h"
#include "sim/core/format.h"

namespace scoria::sim::amd {

namespace pm4 = scoria::amd::pm4;

// What a number becomes that the generation has no format for.
constexpr pm4::TexelFormat kUnknownFormat{UINT8_MAX};

struct BufferResource : pm4::BufferDescriptor {
  uint32_t swizzle_bytes = 4;        // A swizzled buffer interleaves pieces of this size.
  bool checks_whole_access = false;  // Otherwise only its first byte must be in range.
};

struct ImageResource : pm4::ImageDescriptor {
  uint32_t chain_pitch = 0;  // As in SurfaceShape.
  Format own_format = {};    // If it is valid, it is one that GFX10.3 lacks.
};

struct DescriptorReader {
  // `indexed` says whether the instruction gives an index.
  BufferResource (*buffer)(const uint32_t* words, bool indexed);
  ImageResource (*image)(const uint32_t* words);
  pm4::SamplerDescriptor (*sampler)(const uint32_t* words);
  // Of an MTBUF instruction.
  pm4::TexelFormat (*instruction_format)(uint32_t number);
};

namespace gfx9 {
extern const DescriptorReader kDescriptorReader;
}
namespace gfx10_3 {
extern const DescriptorReader kDescriptorReader;
}
namespace gfx11 {
extern const DescriptorReader kDescriptorReader;
}

inline const DescriptorReader& descriptors_of(const scoria::amd::Gpu& gpu) {
  static constexpr const DescriptorReader* kReaders[scoria::amd::kGenerationCount] = {
      &gfx10_3::kDescriptorReader, &gfx9::kDescriptorReader, &gfx11::kDescriptorReader};
  return *kReaders[static_cast<size_t>(gpu.generation)];
}

// The fields that have the same names in every generation.

template <typename Descriptor>
BufferResource common_buffer_fields(const Descriptor& given) {
  return {{.address = given.address,
           .stride = given.stride,
           .swizzle_enable = static_cast<bool>(given.swizzle_enable),
           .records = given.records,
           .x = given.x,
           .y = given.y,
           .z = given.z,
           .w = given.w,
           .index_stride = given.index_stride,
           .add_tid_enable = given.add_tid_enable,
           .type = given.type}};
}

template <typename Descriptor>
ImageResource common_image_fields(const Descriptor& given) {
  return {{.address = given.address,
           .min_lod = given.min_lod,
           .width = given.width,
           .height = given.height,
           .resource_level = true,
           .x = given.x,
           .y = given.y,
           .z = given.z,
           .w = given.w,
           .base_level = given.base_level,
           .last_level = given.last_level,
           .sw_mode = given.sw_mode,
           .bc_swizzle = given.bc_swizzle,
           .type = given.type,
           .depth = given.depth,
           .base_array = given.base_array,
           .max_mip = given.max_mip,
           .compression_en = given.compression_en}};
}

}  // namespace scoria::sim::amd
