// Textures, storage images and texel buffers. An argument that the shape does not have is undef.
#include "compiler/dxil/isel/selector.h"
#include "compiler/nir/image.h"
#include "util/bits.h"

namespace scoria::dxil {
namespace {

using nir::Dimension;
using nir::ImageOperation;
using nir::Op;

constexpr uint32_t kAllComponents = 0xf;
constexpr unsigned kLevelsOrSamples = 3;  // Among the dimensions.
constexpr int64_t kLowestOffset = -8;
constexpr int64_t kHighestOffset = 7;

Type texel_type(const ImageOperation& operation) {
  return operation.access.texel == nir::Texel::real ? kFloat : kI32;
}

bool is_buffer(const ImageOperation& operation) {
  return operation.access.dimension == Dimension::buffer;
}

void check_sampling(const nir::Shader& shader, const ImageOperation& operation) {
  if (texel_type(operation) != kFloat) cannot_express("sampling a texture of integers");
  const bool is_at_level_zero = operation.lod && shader.is_constant(operation.lod) &&
                                low_word(shader[operation.lod].bits() << 1) == 0;
  if (operation.compare && !is_at_level_zero) {
    cannot_express("a depth comparison at a level other than 0");
  }
  for (const nir::Value offset : operation.offset) {
    if (!offset) continue;
    const int64_t texels = sign_extend(shader[offset].bits(), 32);
    if (!shader.is_constant(offset) || texels < kLowestOffset || texels > kHighestOffset) {
      cannot_express("sampling with an offset that is not a constant from -8 to 7");
    }
  }
}

}  // namespace

void Selector::select_image(nir::Value value) {
  const ImageOperation operation = ImageOperation::of(shader_, value);
  switch (operation.op) {
    case Op::image_load:
    case Op::image_fetch:
      return define_members(value, load_texel(operation));
    case Op::image_store:
      return store_texel(operation);
    case Op::image_atomic:
    case Op::image_compare_swap:
      return define(value, texel_atomic(operation));
    case Op::image_sample:
      return define_members(value, sample(operation));
    case Op::image_gather:
      return define_members(value, gather(operation));
    case Op::image_size:
    case Op::image_levels:
    case Op::image_samples:
      return query(value, operation);
    default:
      refuse(value);
  }
}

Value Selector::load_texel(const ImageOperation& operation) {
  const Value image = integer(operation.image);
  const auto [x, y, z, unused] = operation.coordinates;
  const Type type = texel_type(operation);
  if (is_buffer(operation)) return call(dx::kBufferLoad, type, {image, integer(x), kNoValue});
  const Value level_or_sample = integer(operation.sample ? operation.sample : operation.lod);
  return call(
      dx::kTextureLoad, type,
      {image, level_or_sample, integer(x), integer(y), integer(z), kNoValue, kNoValue, kNoValue});
}

// A typed store must write all four components, whatever the format has.
void Selector::store_texel(const ImageOperation& operation) {
  const Type type = texel_type(operation);
  const auto [x, y, z, unused] = operation.coordinates;
  std::vector<Value> arguments = {integer(operation.image), integer(x), integer(y)};
  if (!is_buffer(operation)) arguments.push_back(integer(z));
  for (unsigned i = 0; i < 4; ++i) {
    const bool is_given = i < shader_.type(operation.data).components();
    arguments.push_back(is_given ? component(operation.data, i, type == kFloat)
                                 : module_.constant(type, 0));
  }
  arguments.push_back(i8(kAllComponents));
  call(is_buffer(operation) ? dx::kBufferStore : dx::kTextureStore, type, arguments);
}

Value Selector::texel_atomic(const ImageOperation& operation) {
  if (texel_type(operation) == kFloat) cannot_express("atomics on an image of floats");
  const Value image = integer(operation.image);
  const auto [x, y, z, unused] = operation.coordinates;
  const Value data = integer(operation.data);
  if (operation.expected) {
    return call(dx::kCompareExchange, kI32,
                {image, integer(x), integer(y), integer(z), integer(operation.expected), data});
  }
  const Value code = i32(atomic_code(operation.access.atomic));
  return call(dx::kAtomic, kI32, {image, code, integer(x), integer(y), integer(z), data});
}

// The handles, four coordinates, and so many offsets.
std::vector<Value> Selector::sampling_arguments(const ImageOperation& operation, unsigned offsets) {
  std::vector<Value> arguments = {integer(operation.image), integer(operation.sampler)};
  for (const nir::Value coordinate : operation.coordinates) arguments.push_back(real(coordinate));
  const Dimension dimension = operation.access.dimension;
  for (unsigned i = 0; i < offsets; ++i) {
    const Value absent =
        dimension != Dimension::cube && i < axis_count(dimension) ? i32(0) : kNoValue;
    arguments.push_back(operation.offset[i] ? integer(operation.offset[i]) : absent);
  }
  return arguments;
}

Value Selector::sample(const ImageOperation& operation) {
  check_sampling(shader_, operation);
  std::vector<Value> arguments = sampling_arguments(operation, 3);
  if (operation.lod) {
    arguments.push_back(real(operation.compare ? operation.compare : operation.lod));
    return call(operation.compare ? dx::kSampleCmpZero : dx::kSampleLevel, kFloat, arguments);
  }
  for (const nir::Value gradient : operation.ddx) arguments.push_back(real(gradient));
  for (const nir::Value gradient : operation.ddy) arguments.push_back(real(gradient));
  arguments.push_back(real(operation.min_lod));
  return call(dx::kSampleGrad, kFloat, arguments);
}

Value Selector::gather(const ImageOperation& operation) {
  std::vector<Value> arguments = sampling_arguments(operation, 2);
  arguments.push_back(i32(operation.gathered_component()));
  if (operation.compare) arguments.push_back(real(operation.compare));
  return call(operation.compare ? dx::kGatherCmp : dx::kGather, texel_type(operation), arguments);
}

void Selector::query(nir::Value value, const ImageOperation& operation) {
  const bool has_levels = !is_buffer(operation) && !operation.access.multisampled;
  const Value first_level = has_levels ? i32(0) : kNoValue;
  const Value dimensions =
      call(dx::kGetDimensions, kVoid,
           {integer(operation.image), operation.lod ? integer(operation.lod) : first_level});
  if (operation.op != Op::image_size) return define(value, member(dimensions, kLevelsOrSamples));
  define_members(value, dimensions);
  // A storage image of cubes is an array of their faces.
  selected_[value].counts_faces = operation.access.dimension == Dimension::cube &&
                                  resources_.of(operation.image).shape == Shape::texture2d_array;
}

}  // namespace scoria::dxil
