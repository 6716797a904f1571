#include "vulkan/meta/paint_shader.h"

#include <cstddef>

#include "vulkan/meta/spirv_writer.h"

namespace scoria::vk::meta {
namespace {

using Source = PaintShader::Source;
using Parameters = PaintShader::Parameters;

constexpr size_t kWord = sizeof(uint32_t);

Id component_type(SpirvWriter& w, PaintShader::Number number) {
  if (number == PaintShader::Number::real) return w.float_type();
  return number == PaintShader::Number::uint ? w.uint_type() : w.int_type();
}

std::array<Value, 3> source_position(SpirvWriter& w) {
  const Value fragment = w.load_built_in(spv::BuiltInFragCoord, w.vector_type(w.float_type(), 4));
  std::array<Value, 3> position;
  for (uint32_t axis = 0; axis < position.size(); ++axis) {
    position[axis] = w.float_parameter(offsetof(Parameters, origin) + axis * kWord);
    if (axis == 2) break;
    const Value at = w.extract(fragment, w.float_type(), axis);
    const Value step = w.float_parameter(offsetof(Parameters, step) + axis * kWord);
    position[axis] = w.binary(spv::OpFAdd, position[axis], w.binary(spv::OpFMul, at, step));
  }
  return position;
}

Value read_constant(SpirvWriter& w, Id component) {
  std::array<Value, 4> words;
  for (size_t i = 0; i < words.size(); ++i) {
    words[i] = w.parameter(offsetof(Parameters, constant) + i * kWord);
    if (component != w.uint_type()) words[i] = w.op(spv::OpBitcast, component, {words[i]});
  }
  return w.vector(words);
}

Value read_filtered(SpirvWriter& w, Source source, Id component) {
  ImageType type{.texel = component, .arrayed = source != Source::filtered_3d};
  if (source == Source::filtered_1d) type.dimension = spv::Dim1D;
  if (source == Source::filtered_3d) type.dimension = spv::Dim3D;
  const Value image = w.load_sampled_image(0, type);
  const std::array<Value, 3> position = source_position(w);
  const Value at = source == Source::filtered_1d ? w.vector(std::array{position[0], position[2]})
                                                 : w.vector(position);
  return w.op(spv::OpImageSampleExplicitLod, w.vector_type(component, 4),
              {image, at, spv::ImageOperandsLodMask, w.float_constant(0)});
}

Value read_samples(SpirvWriter& w, const PaintShader& shader, Id component) {
  const Id texel = w.vector_type(component, 4);
  const Value image = w.load_image(0, {.texel = component, .arrayed = true, .multisampled = true});
  const Value position = w.vector(source_position(w));
  const Value at = w.op(spv::OpConvertFToU, w.vector_type(w.uint_type(), 3), {position});
  const auto fetch = [&](Value sample) {
    return w.op(spv::OpImageFetch, texel, {image, at, spv::ImageOperandsSampleMask, sample});
  };
  if (shader.source == Source::same_sample) {
    w.require(spv::CapabilitySampleRateShading);
    return fetch(w.load_built_in(spv::BuiltInSampleId, w.uint_type()));
  }
  if (shader.samples == 1) return fetch(w.constant(0));
  // Each is scaled first, so that the sum cannot overflow.
  const Value weight = w.float_constant(1.0F / static_cast<float>(shader.samples));
  Value sum;
  for (uint32_t i = 0; i < shader.samples; ++i) {
    const Value share = w.binary(spv::OpVectorTimesScalar, fetch(w.constant(i)), weight);
    sum = i == 0 ? share : w.binary(spv::OpFAdd, sum, share);
  }
  return sum;
}

Value read_source(SpirvWriter& w, const PaintShader& shader, Id component) {
  if (shader.source == Source::constant) return read_constant(w, component);
  const bool filters = shader.source != Source::average && shader.source != Source::same_sample;
  return filters ? read_filtered(w, shader.source, component) : read_samples(w, shader, component);
}

}  // namespace

void CoverShader::write(SpirvWriter& w) {
  const Value vertex = w.load_built_in(spv::BuiltInVertexIndex, w.uint_type());
  const Value near = w.float_constant(-1);
  const Value far = w.float_constant(3);
  const auto far_at = [&](uint32_t index) {
    return w.select(w.test(spv::OpIEqual, vertex, w.constant(index)), far, near);
  };
  w.store_built_in(
      spv::BuiltInPosition,
      w.vector(std::array{far_at(1), far_at(2), w.float_constant(0), w.float_constant(1)}));
}

void PaintShader::write(SpirvWriter& w) const {
  if (output == Output::none) return;
  const Id component = component_type(w, number);
  const Value texel = read_source(w, *this, component);
  if (output == Output::color) return w.store_color(location, texel);
  const Value red = w.extract(texel, component, 0);
  if (output == Output::depth) {
    w.set_mode(spv::ExecutionModeDepthReplacing);
    return w.store_built_in(spv::BuiltInFragDepth, red);
  }
  const Value bit = w.binary(spv::OpBitwiseAnd, red, w.parameter(offsetof(Parameters, constant)));
  w.kill_if(w.test(spv::OpIEqual, bit, w.constant(0)));
}

}  // namespace scoria::vk::meta
