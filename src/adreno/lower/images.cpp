#include "adreno/lower/images.h"

#include <algorithm>
#include <utility>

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

Value lower_texture_read(Builder& builder, ImageOperation image);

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

// What a sample asks of its texture, without any of its other sources.
ImageOperation query_of(const ImageOperation& sample, Op op, unsigned components) {
  ImageOperation query = {.op = op, .type = Type(32, components), .image = sample.image};
  query.access.dimension = sample.access.dimension;
  query.access.arrayed = sample.access.arrayed;
  query.access.components = low_mask(components);
  return query;
}

// The gradient of the point where the direction meets the cube, whose faces are 1 wide.
std::array<Value, 3> gradient_on_cube(Builder& b, std::span<const Value> direction,
                                      std::array<Value, 3> gradient) {
  Value major = direction[0];
  Value major_slope = gradient[0];
  for (const unsigned axis : {1U, 2U}) {
    const Value magnitude = b.fabs(direction[axis]);
    const Value wins = b.fge(magnitude, b.fabs(major));
    major = b.select(wins, direction[axis], major);
    major_slope = b.select(wins, gradient[axis], major_slope);
  }
  const Value inverse = b.frcp(major);
  const Value shrinking = b.fneg(b.fmul(major_slope, inverse));
  const Value scale = b.fmul(inverse, b.f32(0.5F));
  for (unsigned axis = 0; axis < gradient.size(); ++axis) {
    gradient[axis] = b.fmul(b.ffma(direction[axis], shrinking, gradient[axis]), scale);
  }
  return gradient;
}

Value level_from_gradients(Builder& b, const ImageOperation& image) {
  const bool is_cube = image.access.dimension == Dimension::cube;
  const unsigned axes = axis_count(image.access.dimension);
  ImageOperation query =
      query_of(image, Op::image_size, (is_cube ? 2 : axes) + image.access.arrayed);
  query.lod = b.u32(0);
  const Value sizes = query.emit(b);
  const auto squared_length = [&](std::array<Value, 3> gradient) {
    if (is_cube) gradient = gradient_on_cube(b, image.coordinates, gradient);
    Value sum = b.f32(0);
    for (unsigned axis = 0; axis < axes; ++axis) {
      const Value extent = b.u2f(nir::kWord, b.extract(sizes, is_cube ? 0 : axis));
      const Value texels = b.fmul(gradient[axis], extent);
      sum = b.ffma(texels, texels, sum);
    }
    return sum;
  };
  const Value across = squared_length(image.ddx);
  const Value doubled = b.flog2(b.fmax(across, squared_length(image.ddy)));
  return b.fmul(doubled, b.f32(0.5F));
}

Value implicit_level(Builder& b, const ImageOperation& image) {
  ImageOperation query = query_of(image, Op::image_query_lod, 2);
  query.sampler = image.sampler;
  std::copy_n(image.coordinates.begin(), axis_count(image.access.dimension),
              query.coordinates.begin());
  const Value level = b.extract(query.emit(b), 1);
  return image.bias ? b.fadd(level, image.bias) : level;
}

Value sample_at(Builder& builder, ImageOperation image, Value level) {
  image.op = Op::image_sample;
  image.lod = level;
  image.bias = image.min_lod = kNoValue;
  image.ddx = image.ddy = {};
  return lower_texture_read(builder, image);
}

// No instruction takes a least level. Choosing between two samples keeps anisotropy above it.
Value lower_min_lod(Builder& builder, ImageOperation image) {
  const Value least = std::exchange(image.min_lod, kNoValue);
  const Value level =
      image.ddx[0] ? level_from_gradients(builder, image) : implicit_level(builder, image);
  const Value is_clamped = builder.flt(level, least);
  const Value clamped = sample_at(builder, image, least);
  const Value free = lower_texture_read(builder, image);
  std::array<Value, 4> parts = {};
  for (unsigned index = 0; index < image.type.components(); ++index) {
    const Value part = builder.extract(clamped, index);
    parts[index] = builder.select(is_clamped, part, builder.extract(free, index));
  }
  return builder.vec({parts.data(), image.type.components()});
}

Value lower_texture_read(Builder& builder, ImageOperation image) {
  if (image.min_lod) return lower_min_lod(builder, image);
  // The gradients start in the register that the layer would take.
  if (image.ddx[0] && image.compare && image.coordinates[3]) {
    return sample_at(builder, image, level_from_gradients(builder, image));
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
