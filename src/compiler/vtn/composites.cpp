// Instructions that move scalars between composites. Only a dynamic index makes code.
#include <algorithm>

#include "compiler/vtn/topics.h"

namespace scoria::vtn {
namespace {

struct Part {
  const Type* type;
  uint32_t first_scalar;
};

Part find_part(const Type& whole, std::span<const uint32_t> indices) {
  Part part = {&whole, 0};
  for (const uint32_t index : indices) {
    if (index >= part.type->length) malformed("{} has no part {}", describe(*part.type), index);
    part.first_scalar += part.type->first_scalar_of(index);
    part.type = &part.type->part(index);
  }
  return part;
}

void require_vector(const Type& type, Numeric component) {
  if (!type.is_vector_or_scalar() || type.numeric.with(1) != component) {
    malformed("expected a vector of {} but found {}", describe(component), describe(type));
  }
}

// Unlike other composites, a vector may be made of smaller vectors.
Value* construct_vector(Context& context, const Type& type, std::span<const uint32_t> ids) {
  Value* result = context.allocate(type);
  uint32_t count = 0;
  for (const uint32_t id : ids) {
    const Operand part = context.parts(id);
    require_vector(*part.type, type.numeric.with(1));
    if (count + part.size() <= type.length) std::copy_n(part.values, part.size(), result + count);
    count += part.size();
  }
  if (count != type.length) malformed("{} is given {} components", describe(type), count);
  return result;
}

Value* construct(Context& context, const Type& type, std::span<const uint32_t> ids) {
  if (type.kind == Type::Kind::vector) return construct_vector(context, type, ids);
  if (type.kind == Type::Kind::scalar || ids.size() != type.length) {
    malformed("{} is given {} parts", describe(type), ids.size());
  }
  Value* result = context.allocate(type);
  Value* next = result;
  for (uint32_t i = 0; i < type.length; ++i) {
    const Operand part = context.parts(ids[i], type.part(i));
    next = std::copy_n(part.values, part.size(), next);
  }
  return result;
}

Value* extract(Context& context, const Type& type, Instruction instruction) {
  const Operand whole = context.parts(instruction[3]);
  const Part part = find_part(*whole.type, instruction.from(4));
  context.require_shape(*part.type, type);
  return whole.values + part.first_scalar;
}

Value* insert(Context& context, const Type& type, Instruction instruction) {
  const Part part = find_part(type, instruction.from(5));
  const Operand inserted = context.parts(instruction[3], *part.type);
  Value* result = context.allocate(type);
  std::copy_n(context.parts(instruction[4], type).values, type.scalars, result);
  std::copy_n(inserted.values, inserted.size(), result + part.first_scalar);
  return result;
}

Value* shuffle(Context& context, const Type& type, Instruction instruction) {
  constexpr uint32_t kUndefinedComponent = UINT32_MAX;
  const std::span<const uint32_t> indices = instruction.from(5);
  if (type.kind != Type::Kind::vector || indices.size() != type.length) {
    malformed("{} is given {} components", describe(type), indices.size());
  }
  const Operand a = context.parts(instruction[3]);
  const Operand b = context.parts(instruction[4]);
  require_vector(*a.type, type.numeric.with(1));
  require_vector(*b.type, type.numeric.with(1));
  Value* result = context.allocate(type);
  for (uint32_t i = 0; i < type.length; ++i) {
    const uint32_t index = indices[i];
    if (index == kUndefinedComponent) {
      result[i] = context.builder.undef(type.numeric.scalar());
    } else if (index < a.size() + b.size()) {
      result[i] = index < a.size() ? a[index] : b[index - a.size()];
    } else {
      malformed("the vectors have no component {}", index);
    }
  }
  return result;
}

Value* extract_dynamic(Context& context, const Type& type, Instruction instruction) {
  const Operand vector = context.operand(instruction[3]);
  require_vector(*vector.type, type.numeric);
  Value* result = context.allocate(type);
  *result = select_by_index(context.builder, context.index(instruction[4]), vector.scalars());
  return result;
}

Value* insert_dynamic(Context& context, const Type& type, Instruction instruction) {
  if (type.kind != Type::Kind::vector) malformed("expected a vector but found {}", describe(type));
  Builder& builder = context.builder;
  const Operand vector = context.operand(instruction[3], type);
  const Value inserted = context.operand(instruction[4], *type.element)[0];
  const Value index = context.index(instruction[5]);
  Value* result = context.allocate(type);
  for (uint32_t i = 0; i < type.length; ++i) {
    result[i] = builder.select(builder.ieq(index, builder.u32(i)), inserted, vector[i]);
  }
  return result;
}

Value* transpose(Context& context, const Type& type, Instruction instruction) {
  const Numeric shape = as_matrix(type);
  const Operand matrix = context.parts(instruction[3]);
  require_type(*matrix.type, {shape.base, shape.bits, shape.columns, shape.components});
  Value* result = context.allocate(type);
  for (uint32_t i = 0; i < type.scalars; ++i) {
    result[i] = matrix[i % shape.components * shape.columns + i / shape.components];
  }
  return result;
}

Value* composite_result(Context& context, const Type& type, Instruction instruction) {
  switch (instruction.opcode()) {
    case spv::OpCompositeConstruct:
    case spv::OpConstantComposite:
    case spv::OpSpecConstantComposite:
      return construct(context, type, instruction.from(3));
    case spv::OpCompositeExtract:
      return extract(context, type, instruction);
    case spv::OpCompositeInsert:
      return insert(context, type, instruction);
    case spv::OpVectorShuffle:
      return shuffle(context, type, instruction);
    case spv::OpVectorExtractDynamic:
      return extract_dynamic(context, type, instruction);
    case spv::OpVectorInsertDynamic:
      return insert_dynamic(context, type, instruction);
    case spv::OpTranspose:
      return transpose(context, type, instruction);
    case spv::OpCopyLogical:
      return context.parts(instruction[3], type).values;
    default:
      refuse_instruction(instruction);
  }
}

}  // namespace

Value select_by_index(Builder& builder, Value index, std::span<const Value> values) {
  Value result = values[0];
  for (uint32_t i = 1; i < values.size(); ++i) {
    result = builder.select(builder.ieq(index, builder.u32(i)), values[i], result);
  }
  return result;
}

void translate_composite(Context& context, Instruction instruction) {
  if (instruction.opcode() == spv::OpCopyObject) {
    return context.define_copy(instruction[2], context.type(instruction[1]), instruction[3]);
  }
  const Type& type = context.value_type(instruction[1]);
  context.define(instruction[2], type, composite_result(context, type, instruction));
}

}  // namespace scoria::vtn
