#include "vulkan/meta/copy_shader.h"

#include <cstddef>

#include "vulkan/meta/spirv_writer.h"

namespace scoria::vk::meta {
namespace {

using Shape = CopyShader::Shape;
using Parameters = CopyShader::Parameters;
using Place = CopyShader::Place;
using Scaling = CopyShader::Scaling;

constexpr size_t kWord = sizeof(uint32_t);
constexpr size_t kSource = offsetof(Parameters, source);
constexpr size_t kDestination = offsetof(Parameters, destination);

// In the region.
struct Position {
  std::array<Value, 3> block;
  Value sample;
};

Value load_image(SpirvWriter& w, uint32_t binding, Shape shape, bool storage) {
  ImageType type{.texel = w.uint_type(),
                 .arrayed = shape != Shape::buffer && shape != Shape::volume,
                 .multisampled = shape == Shape::multisampled,
                 .storage = storage};
  if (shape == Shape::buffer) type.dimension = spv::DimBuffer;
  if (shape == Shape::array_1d) type.dimension = spv::Dim1D;
  if (shape == Shape::volume) type.dimension = spv::Dim3D;
  return w.load_image(binding, type);
}

// `place` is the offset of a Place in the parameters.
Value coordinates(SpirvWriter& w, Shape shape, size_t place, const Position& position) {
  const auto moved = [&](size_t axis) {
    return w.add(position.block[axis], w.parameter(place + offsetof(Place, offset) + axis * kWord));
  };
  if (shape == Shape::array_1d) return w.vector(std::array{moved(0), moved(2)});
  if (shape != Shape::buffer) return w.vector(std::array{moved(0), moved(1), moved(2)});
  const Value row = w.multiply(position.block[1], w.parameter(place + offsetof(Place, row_pitch)));
  const Value slice =
      w.multiply(position.block[2], w.parameter(place + offsetof(Place, slice_pitch)));
  return w.add(moved(0), w.add(row, slice));
}

Value fetch(SpirvWriter& w, uint32_t binding, Shape shape, size_t place, const Position& position) {
  const Id texel = w.vector_type(w.uint_type(), 4);
  const Value image = load_image(w, binding, shape, false);
  const Value at = coordinates(w, shape, place, position);
  if (shape == Shape::buffer) return w.op(spv::OpImageFetch, texel, {image, at});
  if (shape == Shape::multisampled) {
    return w.op(spv::OpImageFetch, texel,
                {image, at, spv::ImageOperandsSampleMask, position.sample});
  }
  return w.op(spv::OpImageFetch, texel, {image, at, spv::ImageOperandsLodMask, w.constant(0)});
}

Position scale(SpirvWriter& w, Position position) {
  for (size_t axis = 0; axis < 2; ++axis) {
    const auto parameter = [&](size_t member) {
      return w.float_parameter(offsetof(Parameters, scaling) + member + axis * kWord);
    };
    Value at = w.op(spv::OpConvertUToF, w.float_type(), {position.block[axis]});
    at = w.binary(spv::OpFAdd, at, w.float_constant(0.5F));
    at = w.binary(spv::OpFMul, at, parameter(offsetof(Scaling, step)));
    at = w.binary(spv::OpFAdd, at, parameter(offsetof(Scaling, origin)));
    const Value first = w.float_constant(0);
    const Value last = parameter(offsetof(Scaling, last));
    at = w.select(w.test(spv::OpFOrdLessThan, at, first), first, at);
    at = w.select(w.test(spv::OpFOrdLessThan, at, last), at, last);
    position.block[axis] = w.op(spv::OpConvertFToU, w.uint_type(), {at});
  }
  return position;
}

Value read_source(SpirvWriter& w, const CopyShader& shader, const Position& position) {
  if (shader.source != Shape::constant) {
    return fetch(w, 1, shader.source, kSource, shader.scales ? scale(w, position) : position);
  }
  std::array<Value, 4> words;
  for (size_t i = 0; i < words.size(); ++i) {
    words[i] = w.parameter(offsetof(Parameters, constant) + i * kWord);
  }
  return w.vector(words);
}

Value move_bits(SpirvWriter& w, const CopyShader& shader, Value texel, const Position& position) {
  const Value mask = w.parameter(offsetof(Parameters, mask));
  const Value shift = w.parameter(kDestination + offsetof(Place, shift));
  Value word = w.extract(texel, w.uint_type(), 0);
  word = w.binary(spv::OpShiftRightLogical, word, w.parameter(kSource + offsetof(Place, shift)));
  word = w.binary(spv::OpShiftLeftLogical, w.binary(spv::OpBitwiseAnd, word, mask), shift);
  if (shader.merges) {
    const uint32_t binding = shader.source == Shape::constant ? 1 : 2;
    const Value old =
        w.extract(fetch(w, binding, shader.destination, kDestination, position), w.uint_type(), 0);
    const Value kept =
        w.op(spv::OpNot, w.uint_type(), {w.binary(spv::OpShiftLeftLogical, mask, shift)});
    word = w.binary(spv::OpBitwiseOr, word, w.binary(spv::OpBitwiseAnd, old, kept));
  }
  return w.vector(std::array{word, word, word, word});
}

Position find_position(SpirvWriter& w, const CopyShader& shader) {
  const Value id = w.load_built_in(spv::BuiltInGlobalInvocationId, w.vector_type(w.uint_type(), 3));
  Position position{.sample = w.constant(0)};
  for (uint32_t axis = 0; axis < 3; ++axis)
    position.block[axis] = w.extract(id, w.uint_type(), axis);
  if (shader.destination == Shape::multisampled) {
    const Value z = position.block[2];
    const Value bits = w.parameter(offsetof(Parameters, sample_bits));
    position.block[2] = w.binary(spv::OpShiftRightLogical, z, bits);
    position.sample =
        w.binary(spv::OpISub, z, w.binary(spv::OpShiftLeftLogical, position.block[2], bits));
  }
  return position;
}

}  // namespace

void CopyShader::write(SpirvWriter& w) const {
  w.set_mode(spv::ExecutionModeLocalSize, {workgroup_size()[0], workgroup_size()[1], 1});
  const Position position = find_position(w, *this);
  const auto inside = [&](size_t axis) {
    return w.test(spv::OpULessThan, position.block[axis],
                  w.parameter(offsetof(Parameters, extent) + axis * kWord));
  };
  const Value in_row = inside(0);
  const Id end = w.begin_if(w.test(spv::OpLogicalAnd, in_row, inside(1)));

  Value texel = read_source(w, *this, position);
  if (masks) texel = move_bits(w, *this, texel, position);
  const Value image = load_image(w, 0, destination, true);
  const Value at = coordinates(w, destination, kDestination, position);
  if (destination == Shape::multisampled) {
    w.statement(spv::OpImageWrite,
                {image, at, texel, spv::ImageOperandsSampleMask, position.sample});
  } else {
    w.statement(spv::OpImageWrite, {image, at, texel});
  }
  w.end_if(end);
}

}  // namespace scoria::vk::meta
