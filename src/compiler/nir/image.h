// The sources of the image ops, by name.
//
//     op                     image                  gives
//     image_load             storage                1 to 4 components of the texel
//     image_store            storage
//     image_atomic           storage                the old value
//     image_compare_swap     storage                the old value
//     image_fetch            sampled                1 to 4 components of the texel
//     image_sample           sampled, with sampler  the same, or one float if it compares
//     image_sample_implicit  sampled, with sampler  likewise, at the level that its quad implies
//     image_gather           sampled, with sampler  a component of 4 texels, in SPIR-V's order
//     image_query_lod        sampled, with sampler  two floats, as OpImageQueryLod
//     image_size             any                    the extents, then any layers (or cubes)
//     image_levels           sampled
//     image_samples          any
//
// A texel buffer counts as a storage or sampled image of Dimension::buffer. All components have 32
// bits.
#pragma once

#include "compiler/nir/shader.h"

namespace scoria::nir {

class Builder;

constexpr unsigned kMaxImageSources = 24;

constexpr bool takes_sampler(Op op) { return op >= Op::image_sample && op <= Op::image_query_lod; }
constexpr bool writes_image(Op op) { return op >= Op::image_store && op <= Op::image_compare_swap; }

// How many coordinates, gradients and offsets name a place in one layer. A cube takes a direction.
constexpr unsigned axis_count(Dimension dimension) {
  if (dimension == Dimension::d1 || dimension == Dimension::buffer) return 1;
  return dimension == Dimension::d2 ? 2 : 3;
}

// How many an op takes that is not lowered.
unsigned coordinate_count(Op op, ImageAccess access);
unsigned source_count(Op op, ImageAccess access);

// The sources stand in the order of the members. One that is absent is kNoValue, and an array is
// filled from its start. All are words, but for the descriptors and the data of a store.
struct ImageOperation {
  Op op = Op::nop;
  Type type;
  ImageAccess access;

  Value image = kNoValue;  // A descriptor.
  Value sampler = kNoValue;
  // Floats with a sampler, and otherwise integers. Any layer comes last, and is not yet rounded or
  // clamped; image_query_lod has none. Without a sampler a cube takes x, y and 6 * layer + face.
  std::array<Value, 4> coordinates = {};
  Value compare = kNoValue;  // The reference depth.
  // image_sample has this float or gradients. It is an integer in image_fetch and image_size, which
  // have it unless the image is multisampled, a buffer or a storage image.
  Value lod = kNoValue;
  Value bias = kNoValue;
  Value min_lod = kNoValue;
  Value sample = kNoValue;
  std::array<Value, 3> ddx = {};
  std::array<Value, 3> ddy = {};
  // In texels, and only with a sampler. Only those of a gather may vary, with noopt apart.
  std::array<Value, 3> offset = {};
  Value data = kNoValue;      // 1 to 4 components for a store, and a word for an atomic.
  Value expected = kNoValue;  // What image_compare_swap compares with.

  static ImageOperation of(const Operation& operation);
  static ImageOperation of(const Shader& shader, Value value) {
    return of(
        {shader.op(value), shader.type(value), shader.sources(value), shader[value].immediate()});
  }

  // A lowering that emits the same op again must tell that from the first, as by `access.lowered`.
  Value emit(Builder& builder) const;

  unsigned gathered_component() const { return std::countr_zero<unsigned>(access.components); }
};

}  // namespace scoria::nir
