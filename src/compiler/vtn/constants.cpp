// Constants, with their specialization. Each becomes a row of nir constants at once.
#include <algorithm>

#include "compiler/vtn/decorations.h"
#include "compiler/vtn/topics.h"
#include "util/bits.h"

namespace scoria::vtn {
namespace {

uint64_t default_bits(Instruction instruction, const Type& type) {
  const spv::Op opcode = instruction.opcode();
  if (opcode != spv::OpConstant && opcode != spv::OpSpecConstant) {
    require_type(type, kBoolean);
    return opcode == spv::OpConstantTrue || opcode == spv::OpSpecConstantTrue;
  }
  if (type.kind != Type::Kind::scalar || type.numeric == kBoolean) {
    malformed("expected a number but found {}", describe(type));
  }
  return instruction[3] | (type.numeric.bits > 32 ? uint64_t{instruction.at(4)} << 32 : 0);
}

void define_scalar(Context& context, Instruction instruction,
                   std::span<const Specialization> specializations) {
  const Type& type = context.value_type(instruction[1]);
  uint64_t bits = default_bits(instruction, type);
  if (!specializations.empty()) {
    const auto spec_id = find_decoration(context, instruction[2], spv::DecorationSpecId);
    for (const Specialization& given : spec_id ? specializations : specializations.first(0)) {
      if (given.id == *spec_id) bits = type.numeric == kBoolean ? given.bits != 0 : given.bits;
    }
  }
  Value* value = context.allocate(type);
  *value = context.builder.constant(type.numeric.scalar(), bits & low_mask(type.numeric.bits));
  context.define(instruction[2], type, value);
}

template <typename Make>
void define_each_scalar(Context& context, Instruction instruction, Make make) {
  const Type& type = context.value_type(instruction[1]);
  Value* values = context.allocate(type);
  Value* next = values;
  for_each_scalar(type, context.budget, [&](nir::Type scalar) { *next++ = make(scalar); });
  context.define(instruction[2], type, values);
}

// Runs the ordinary instruction, which the builder folds.
void define_operation(Context& context, Instruction instruction) {
  const uint32_t opcode = instruction[3];
  const Shape shape = shape_of(opcode);
  if (shape.topic != Topic::arithmetic && shape.topic != Topic::composite) {
    unsupported("{} is not supported in a constant", opcode_name(opcode));
  }
  const uint32_t size = instruction.size() - 1;
  if (size < shape.least_words) malformed("{} has too few operands", opcode_name(opcode));
  uint32_t* words = context.arena.uninitialized<uint32_t>(size);
  words[0] = size << spv::WordCountShift | opcode;
  words[1] = instruction[1];
  words[2] = instruction[2];
  std::copy_n(instruction.from(4).data(), size - 3, words + 3);

  // This folding is not optional, so it neither asks the gate nor counts there.
  nir::RewriteGate& gate = context.builder.gate();
  const nir::RewriteGate saved = std::exchange(gate, nir::RewriteGate());
  if (shape.topic == Topic::arithmetic) {
    translate_arithmetic(context, Instruction(words));
  } else {
    translate_composite(context, Instruction(words));
  }
  gate = saved;
}

}  // namespace

void translate_constant(Context& context, Instruction instruction,
                        std::span<const Specialization> specializations) {
  if (instruction.opcode() == spv::OpSpecConstant ||
      instruction.opcode() == spv::OpSpecConstantOp) {
    context.id(instruction[2]).specialized = true;
  }
  switch (instruction.opcode()) {
    case spv::OpConstant:
    case spv::OpConstantTrue:
    case spv::OpConstantFalse:
      return define_scalar(context, instruction, {});
    case spv::OpSpecConstant:
    case spv::OpSpecConstantTrue:
    case spv::OpSpecConstantFalse:
      return define_scalar(context, instruction, specializations);
    case spv::OpConstantComposite:
    case spv::OpSpecConstantComposite:
      return translate_composite(context, instruction);
    case spv::OpConstantNull:
      return define_each_scalar(context, instruction,
                                [&](nir::Type type) { return context.builder.constant(type, 0); });
    case spv::OpSpecConstantOp:
      return define_operation(context, instruction);
    default:
      refuse_instruction(instruction);
  }
}

void translate_undef(Context& context, Instruction instruction) {
  // Front ends leave unused undefs of any type. A use of one that is no value is refused.
  if (!context.type(instruction[1]).is_value) return;
  define_each_scalar(context, instruction,
                     [&](nir::Type type) { return context.builder.undef(type); });
}

}  // namespace scoria::vtn
