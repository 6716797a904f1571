#include "adreno/lower/images.h"

#include <algorithm>

#include "compiler/nir/image.h"
#include "util/bits.h"
#include "util/error.h"

namespace scoria::adreno {
namespace {

using nir::Builder;
using nir::Dimension;
using nir::ImageOperation;
using nir::kNoValue;
using nir::Op;
using nir::Type;
using nir::Value;

constexpr uint32_t kCubeFaces = 6;
constexpr float kLodUnit = 1.0F / 256;

bool is_zero(const Builder& builder, Value value) {
  return builder.shader().is_constant(value) && builder.shader()[value].bits() == 0;
}

// The image is one row, and a filter must stay in the middle of that.
void add_second_axis(Builder& builder, ImageOperation& image) {
  const Value zero = builder.u32(0);
  image.coordinates[2] = image.coordinates[1];
  image.coordinates[1] = takes_sampler(image.op) ? builder.f32(0.5F) : zero;
  if (image.ddx[0]) image.ddx[1] = image.ddy[1] = zero;
  if (image.offset[0]) image.offset[1] = zero;
}

Value lower_texture_read(Builder& builder, ImageOperation image) {
  if (image.min_lod) fail(ErrorKind::unsupported, "Adreno cannot clamp a sample's level (MinLod)");
  // The gradients start in the register that the layer would take.
  if (image.ddx[0] && image.compare && image.coordinates[3]) {
    fail(ErrorKind::unsupported, "Adreno cannot compare with a cube array by gradients");
  }
  if (axis_count(image.access.dimension) == 1) add_second_axis(builder, image);
  const auto is_no_offset = [&](Value offset) { return !offset || is_zero(builder, offset); };
  if (std::all_of(image.offset.begin(), image.offset.end(), is_no_offset)) image.offset = {};
  if (image.op == Op::image_fetch && image.lod && is_zero(builder, image.lod)) image.lod = kNoValue;

  Value& layer = image.coordinates[std::max(axis_count(image.access.dimension), 2U)];
  if (layer && takes_sampler(image.op)) layer = builder.fadd(layer, builder.f32(0.5F));
  return image.emit(builder);
}

// The texture cache is faster, but sees no stores.
Value lower_load(Builder& builder, ImageOperation image) {
  const nir::ImageAccess access = image.access;
  if (!access.read_only || access.coherent || access.is_volatile) return image.emit(builder);
  image.op = Op::image_fetch;
  if (access.dimension == Dimension::cube) {
    image.access.dimension = Dimension::d2;
    image.access.arrayed = true;
  }
  return lower_texture_read(builder, image);
}

Value lower_size(Builder& builder, ImageOperation image) {
  const nir::ImageAccess access = image.access;
  const unsigned count = image.type.components();
  const unsigned extents = access.dimension == Dimension::cube ? 2 : axis_count(access.dimension);
  if (access.multisampled) image.lod = builder.u32(0);
  image.type = Type(32, image.lod ? 4 : 3);
  image.access.components = low_mask(image.type.components());
  const Value sizes = image.emit(builder);

  std::array<Value, 3> parts = {};
  for (unsigned index = 0; index < count; ++index) {
    const bool is_layers = index == extents;
    parts[index] = builder.extract(sizes, is_layers && image.lod ? 3 : index);
    if (is_layers && !image.lod && access.dimension == Dimension::cube) {
      parts[index] = builder.udiv(parts[index], builder.u32(kCubeFaces));
    }
  }
  return builder.vec({parts.data(), count});
}

Value lower_query_lod(Builder& builder, const ImageOperation& image) {
  const Value fixed = lower_texture_read(builder, image);
  std::array<Value, 2> parts = {};
  for (unsigned index = 0; index < image.type.components(); ++index) {
    const Value scaled = builder.i2f(nir::kWord, builder.extract(fixed, index));
    parts[index] = builder.fmul(scaled, builder.f32(kLodUnit));
  }
  return builder.vec({parts.data(), image.type.components()});
}

}  // namespace

Value lower_image(Builder& builder, const nir::Operation& operation) {
  if (operation.image().lowered) return kNoValue;
  ImageOperation image = ImageOperation::of(operation);
  image.access.lowered = true;
  if (image.sample && image.op != Op::image_fetch) {
    fail(ErrorKind::unsupported, "Adreno has no multisampled storage images");
  }
  switch (image.op) {
    case Op::image_load:
      return lower_load(builder, image);
    case Op::image_size:
      return lower_size(builder, image);
    case Op::image_query_lod:
      return lower_query_lod(builder, image);
    case Op::image_fetch:
    case Op::image_sample:
    case Op::image_sample_implicit:
    case Op::image_gather:
      return lower_texture_read(builder, image);
    default:
      return image.emit(builder);
  }
}

}  // namespace scoria::adreno
