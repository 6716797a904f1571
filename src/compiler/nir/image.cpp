#include "compiler/nir/image.h"

#include <algorithm>

#include "compiler/nir/builder.h"

namespace scoria::nir {
namespace {

// Visits the members that `image.op` and `image.access` call for, in the order of the sources.
template <typename Visit>
void for_each_source(ImageOperation& image, const Visit& visit) {
  const ImageAccess access = image.access;
  const auto first = [&](std::span<Value> values, size_t count) {
    for (Value& value : values.first(std::min(count, values.size()))) visit(value);
  };
  visit(image.image);
  if (takes_sampler(image.op)) visit(image.sampler);
  first(image.coordinates, access.coordinate_count);
  if (access.has_compare) visit(image.compare);
  if (access.has_lod) visit(image.lod);
  if (access.has_bias) visit(image.bias);
  if (access.has_min_lod) visit(image.min_lod);
  if (access.has_sample) visit(image.sample);
  first(image.ddx, access.gradient_count);
  first(image.ddy, access.gradient_count);
  first(image.offset, access.offset_count);
  if (writes_image(image.op)) visit(image.data);
  if (image.op == Op::image_compare_swap) visit(image.expected);
}

unsigned filled(std::span<const Value> values) {
  return static_cast<unsigned>(std::find(values.begin(), values.end(), kNoValue) - values.begin());
}

}  // namespace

unsigned coordinate_count(Op op, ImageAccess access) {
  if (op == Op::image_size || op == Op::image_levels || op == Op::image_samples) return 0;
  const bool layer_is_in_face = access.dimension == Dimension::cube && !takes_sampler(op);
  const bool has_layer = access.arrayed && !layer_is_in_face && op != Op::image_query_lod;
  return axis_count(access.dimension) + has_layer;
}

unsigned source_count(Op op, ImageAccess access) {
  ImageOperation image = {.op = op, .access = access};
  unsigned count = 0;
  for_each_source(image, [&](Value) { ++count; });
  return count;
}

ImageOperation ImageOperation::of(const Operation& operation) {
  ImageOperation image = {operation.op, operation.type, operation.image()};
  const Value* next = operation.sources.data();
  for_each_source(image, [&](Value& source) { source = *next++; });
  return image;
}

Value ImageOperation::emit(Builder& builder) const {
  ImageOperation counted = *this;
  counted.access.has_compare = compare != kNoValue;
  counted.access.has_lod = lod != kNoValue;
  counted.access.has_bias = bias != kNoValue;
  counted.access.has_min_lod = min_lod != kNoValue;
  counted.access.has_sample = sample != kNoValue;
  counted.access.coordinate_count = filled(coordinates);
  counted.access.gradient_count = filled(ddx);
  counted.access.offset_count = filled(offset);
  std::array<Value, kMaxImageSources> sources = {};
  size_t count = 0;
  for_each_source(counted, [&](Value source) { sources[count++] = source; });
  return builder.emit({op, type, {sources.data(), count}, std::bit_cast<uint32_t>(counted.access)});
}

}  // namespace scoria::nir
