#include "compiler/vtn/fragment.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace scoria::vtn {
namespace {

using nir::kWord;
using nir::Op;

// Vulkan's standard sample locations in sixteenths of a pixel, a hexadecimal digit for each sample
// with the first one lowest: x and y, for 1, 2, 4, 8 and 16 samples.
constexpr uint64_t kSampleLocations[][2] = {
    {0x8, 0x8},
    {0x4c, 0x4c},
    {0xa2e6, 0xea62},
    {0xfb135d79, 0x1f7d39b5},
    {0x1ef02486bda3c579, 0x0f48c21e3bd67a59},
};

}  // namespace

void translate_derivative(Context& context, Instruction instruction) {
  context.require_stage(Stage::fragment);
  Builder& builder = context.builder;
  const Type& type = context.value_type(instruction[1]);
  const Numeric shape = as_vector(type, Base::real);
  const Operand operand = context.operand(instruction[3], shape);
  // The opcodes are x, y and width; three times over: as the target likes, fine and coarse.
  const uint32_t number = instruction.opcode() - spv::OpDPdx;
  const bool is_fine = number / 3 == 1;
  const Op along[] = {is_fine ? Op::ddx_fine : Op::ddx_coarse,
                      is_fine ? Op::ddy_fine : Op::ddy_coarse};
  Value* result = context.allocate(type);
  for (uint32_t i = 0; i < shape.components; ++i) {
    const Value word = resize(builder, Op::f2f, kWord, operand[i]);
    Value difference = builder.emit(along[number % 3 == 1], kWord, {word});
    if (number % 3 == 2) {
      const Value across = builder.fabs(difference);
      difference = builder.fadd(across, builder.fabs(builder.emit(along[1], kWord, {word})));
    }
    result[i] = resize(builder, Op::f2f, shape.scalar(), difference);
  }
  context.define(instruction[2], type, result);
}

void translate_helper_instruction(Context& context, Instruction instruction) {
  context.require_stage(Stage::fragment);
  if (instruction.opcode() == spv::OpDemoteToHelperInvocation) {
    return context.builder.demote_if(context.builder.boolean(true));
  }
  const Type& type = context.type(instruction[1]);
  require_type(type, kBoolean);
  Value* result = context.allocate(type);
  *result = context.builder.is_helper();
  context.define(instruction[2], type, result);
}

void interpolate_at(Context& context, Memory& memory, Instruction instruction, const Type& type,
                    Value* result) {
  constexpr uint32_t kInterpolantWord = 5;
  context.require_stage(Stage::fragment);
  if (!context.interpolates_freely) malformed("it needs the capability InterpolationFunction");
  Builder& builder = context.builder;
  const Pointer& pointer = context.pointer(instruction.at(kInterpolantWord));
  if (pointer.space() != Space::input) malformed("only an input can be interpolated");
  require_type(*pointer.pointee, as_vector(type, Base::real));

  InterpolationPlace place;
  if (instruction[4] == GLSLstd450InterpolateAtOffset) {
    const Operand offset = context.operand(instruction.at(kInterpolantWord + 1));
    require_type(*offset.type, as_vector(*offset.type, Base::real).with(2));
    for (const unsigned axis : {0, 1})
      place.offset[axis] = resize(builder, Op::f2f, kWord, offset[axis]);
  } else if (instruction[4] == GLSLstd450InterpolateAtSample &&
             context.options.graphics->samples > 1) {
    const Value sample = context.index(instruction.at(kInterpolantWord + 1));
    for (const unsigned axis : {0, 1}) {
      const Value position = sample_position(context, sample, axis);
      place.offset[axis] = builder.fadd(position, builder.f32(-0.5F));
    }
  }
  memory.load_scalars(pointer, result, &place);
}

Value sample_position(Context& context, Value sample, unsigned axis) {
  constexpr uint32_t kDigitBits = 4;
  constexpr uint32_t kDigitsInAWord = 8;
  Builder& builder = context.builder;
  const unsigned samples = context.options.graphics->samples;
  const unsigned row = std::countr_zero(samples);
  SCORIA_ASSERT(row < std::size(kSampleLocations));
  const uint64_t digits = kSampleLocations[row][axis];
  Value word = builder.constant(kWord, digits);
  if (samples > kDigitsInAWord) {
    const Value is_low = builder.ult(sample, builder.u32(kDigitsInAWord));
    word = builder.select(is_low, word, builder.constant(kWord, digits >> 32));
  }
  const Value width = builder.u32(kDigitBits);
  const Value digit = builder.u2f(kWord, builder.ubfe(word, builder.imul(sample, width), width));
  return builder.fmul(digit, builder.f32(1.0F / (1 << kDigitBits)));
}

}  // namespace scoria::vtn
