#include "amd/lower/images.h"

#include <cfloat>

#include "compiler/nir/image.h"

namespace scoria::amd {
namespace {

using nir::Builder;
using nir::Dimension;
using nir::ImageOperation;
using nir::kNoValue;
using nir::Op;
using nir::Value;

constexpr unsigned kBufferRecordsWord = 2;
constexpr uint32_t kCubeFaces = 6;
constexpr float kFacesPerLayer = 8;
constexpr float kFaceCenter = 1.5F;  // The coordinates on a face run from 1 to 2.
constexpr uint32_t kOffsetMask = 0x3f;

// It may lie in two words.
Value read_field(Builder& b, Value descriptor, const ImageFieldMasks::Mask& masks) {
  Value result = kNoValue;
  uint32_t width = 0;
  for (unsigned word = 0; word < masks.size(); ++word) {
    if (masks[word] == 0) continue;
    const Value part = b.ubfe(b.extract(descriptor, word), b.u32(std::countr_zero(masks[word])),
                              b.u32(std::popcount(masks[word])));
    result = result ? b.iadd(result, b.ishl(part, b.u32(width))) : part;
    width += std::popcount(masks[word]);
  }
  return result;
}

Value query_size(Builder& b, const ImageOperation& query, const ImageFieldMasks& fields) {
  const Dimension dimension = query.access.dimension;
  if (dimension == Dimension::buffer) return b.extract(query.image, kBufferRecordsWord);
  Value level = read_field(b, query.image, fields.first_level);
  if (query.lod) level = b.iadd(level, query.lod);

  const unsigned axes = dimension == Dimension::cube ? 2 : axis_count(dimension);
  std::array<Value, 3> sizes = {};
  for (unsigned axis = 0; axis < axes; ++axis) {
    const Value extent = b.iadd(read_field(b, query.image, fields.extents[axis]), b.u32(1));
    sizes[axis] = b.umax(b.ushr(extent, level), b.u32(1));
  }
  if (query.access.arrayed) {
    const Value last = read_field(b, query.image, fields.extents[2]);
    const Value first = read_field(b, query.image, fields.first_layer);
    sizes[axes] = b.iadd(b.isub(last, first), b.u32(1));
    if (dimension == Dimension::cube) sizes[axes] = b.udiv(sizes[axes], b.u32(kCubeFaces));
  }
  return b.vec({sizes.data(), query.type.components()});
}

// A multisampled image has the logarithm of its samples in place of its last level.
Value query_count(Builder& b, const ImageOperation& query, const ImageFieldMasks& fields) {
  if (query.access.multisampled != (query.op == Op::image_samples)) return b.u32(1);
  const Value last = read_field(b, query.image, fields.last_level);
  if (query.access.multisampled) return b.ishl(b.u32(1), last);
  return b.iadd(b.isub(last, read_field(b, query.image, fields.first_level)), b.u32(1));
}

// The face that a direction points at, and the place on it.
class CubeFace {
 public:
  CubeFace(Builder& b, Value x, Value y, Value z)
      : b_(b), face_(b.cube_face(x, y, z)), major_(b.cube_major(x, y, z)) {
    scale_ = b.frcp(b.fabs(major_));
    s_ = b.fmul(b.cube_s(x, y, z), scale_);
    t_ = b.fmul(b.cube_t(x, y, z), scale_);
  }

  std::array<Value, 4> coordinates(Value layer) {
    const Value s = b_.fadd(s_, b_.f32(kFaceCenter));
    const Value t = b_.fadd(t_, b_.f32(kFaceCenter));
    return {s, t, layer ? b_.ffma(layer, b_.f32(kFacesPerLayer), face_) : face_};
  }

  // The quotient rule, on the components that Vulkan's table of faces picks.
  std::array<Value, 3> gradient(const std::array<Value, 3>& of_direction) {
    const auto [x, y, z] = of_direction;
    const Value is_x = b_.flt(face_, b_.f32(2));
    const Value is_z = b_.fge(face_, b_.f32(4));
    const Value is_positive = b_.fge(major_, b_.f32(0));
    const auto with_sign = [&](Value value) {
      return b_.select(is_positive, value, b_.fneg(value));
    };
    const auto by_axis = [&](const std::array<Value, 3>& choices) {
      return b_.select(is_x, choices[0], b_.select(is_z, choices[2], choices[1]));
    };
    const Value major = with_sign(by_axis({x, y, z}));
    const Value growth = b_.fneg(b_.fadd(major, major));
    const Value s = b_.ffma(growth, s_, by_axis({b_.fneg(with_sign(z)), x, with_sign(x)}));
    const Value t = b_.ffma(growth, t_, by_axis({b_.fneg(y), with_sign(z), b_.fneg(y)}));
    return {b_.fmul(s, scale_), b_.fmul(t, scale_)};
  }

 private:
  Builder& b_;
  Value face_;
  Value major_;  // Twice the largest component.
  Value scale_ = kNoValue;
  Value s_ = kNoValue;  // From -0.5 to 0.5.
  Value t_ = kNoValue;
};

// A sample is taken in the middle of the row, so that no border colour comes in.
void add_row(Builder& b, ImageOperation& image) {
  image.access.dimension = Dimension::d2;
  image.coordinates = {image.coordinates[0], image.sampler ? b.f32(0.5F) : b.u32(0),
                       image.coordinates[1]};
  if (image.ddx[0]) image.ddx[1] = image.ddy[1] = b.f32(0);
}

void lower_sampling(Builder& b, ImageOperation& image) {
  const unsigned axes = axis_count(image.access.dimension);
  Value& layer = image.coordinates[axes];
  if (layer) layer = b.fround_even(layer);
  if (image.op == Op::image_query_lod) image.access.arrayed = false;
  if (image.access.dimension == Dimension::cube) {
    CubeFace face(b, image.coordinates[0], image.coordinates[1], image.coordinates[2]);
    image.coordinates = face.coordinates(layer);
    if (image.ddx[0]) {
      image.ddx = face.gradient(image.ddx);
      image.ddy = face.gradient(image.ddy);
    }
  }
  Value packed = kNoValue;
  for (unsigned axis = 0; axis < image.access.offset_count; ++axis) {
    const Value part = b.ishl(b.iand(image.offset[axis], b.u32(kOffsetMask)), b.u32(axis * 8));
    packed = packed ? b.ior(packed, part) : part;
  }
  image.offset = {packed};
}

// Where the coordinates do not change, the hardware's second result is not negative infinity.
Value fix_level_of_detail(Builder& b, const ImageOperation& query, Value levels) {
  if (query.type.components() < 2) return levels;
  Value change = b.f32(0);
  for (unsigned axis = 0; axis < query.access.coordinate_count; ++axis) {
    change = b.fadd(change, b.fabs(b.ddx_coarse(query.coordinates[axis])));
    change = b.fadd(change, b.fabs(b.ddy_coarse(query.coordinates[axis])));
  }
  const Value is_still = b.feq(change, b.f32(0));
  const Value unclamped = b.select(is_still, b.f32(-FLT_MAX), b.extract(levels, 1));
  return b.vec(std::array{b.extract(levels, 0), unclamped});
}

}  // namespace

Value lower_image(Builder& builder, const nir::Operation& operation, const LoweringRules& rules) {
  if (operation.image().lowered) return kNoValue;
  const ImageOperation original = ImageOperation::of(operation);
  if (original.op == Op::image_size) return query_size(builder, original, rules.image_fields);
  if (original.op == Op::image_levels || original.op == Op::image_samples) {
    return query_count(builder, original, rules.image_fields);
  }
  ImageOperation image = original;
  image.access.lowered = true;
  if (image.access.dimension == Dimension::d1 && !rules.has_1d_images) add_row(builder, image);
  if (image.sampler) {
    lower_sampling(builder, image);
  } else if (image.access.dimension == Dimension::cube) {
    image.access.dimension = Dimension::d2;
    image.access.arrayed = true;
  }
  if (image.lod && builder.shader().is_constant(image.lod) &&
      builder.shader()[image.lod].bits() == 0) {
    image.lod = kNoValue;
  }
  const Value result = image.emit(builder);
  return image.op == Op::image_query_lod ? fix_level_of_detail(builder, original, result) : result;
}

}  // namespace scoria::amd
