#include "compiler/vtn/pointers.h"

#include <algorithm>

#include "util/bits.h"

namespace scoria::vtn {
namespace {

void descend_to_member(Pointer& pointer, uint32_t index) {
  const Type& structure = *pointer.pointee;
  if (index >= structure.length) malformed("{} has no part {}", describe(structure), index);
  const Member& member = structure.members[index];
  if (has_explicit_layout(pointer.space())) {
    if (member.offset == Member::kNoOffset) malformed("member {} has no Offset", index);
    pointer.offset += aligned(member.offset, *member.type, "Offset");
    pointer.matrix_stride = aligned(member.matrix_stride, *member.type, "MatrixStride");
    pointer.row_major = member.row_major && member.matrix_stride != 0;
    pointer.qualifiers |= member.qualifiers;
  } else {
    pointer.offset += counts_scalars(pointer.space()) ? member.first_scalar : member.packed_offset;
  }
  pointer.pointee = member.type;
}

// From one part of the pointee, which is no structure, to the next.
uint32_t stride_of(const Pointer& pointer) {
  const Type& type = *pointer.pointee;
  if (counts_scalars(pointer.space())) return type.element->scalars;
  if (!has_explicit_layout(pointer.space())) return type.element->packed_bytes;
  if (type.kind == Type::Kind::array) {
    if (type.array_stride == 0) malformed("an array has no ArrayStride");
    return aligned(type.array_stride, type, "ArrayStride");
  }
  if (type.kind == Type::Kind::vector) {
    return pointer.row_major ? pointer.matrix_stride : type.alignment;
  }
  if (pointer.matrix_stride == 0) malformed("a matrix has no MatrixStride");
  return pointer.row_major ? type.alignment : pointer.matrix_stride;
}

void require_elements(const Type& type) {
  if (!type.element || type.kind == Type::Kind::pointer) {
    malformed("{} cannot take this index", describe(type));
  }
}

Value index_to_bytes(Context& context, const Pointer& pointer, Value index) {
  Builder& builder = context.builder;
  const uint32_t stride = stride_of(pointer);
  unsigned shift = 0;
  if (pointer.space() == Space::storage_buffer) shift = context.options.storage_unit_log2;
  if (pointer.space() == Space::uniform_buffer) shift = context.options.uniform_unit_log2;
  if (shift == 0 || stride % (1U << shift) != 0) return builder.imul(index, builder.u32(stride));
  const Value units = builder.imul(index, builder.u32(stride >> shift));
  return builder.scale_index(units, builder.u32(shift));
}

// Such variables are small: a larger one that is indexed lives in memory.
void add_choices(Context& context, Pointer& pointer, Value index) {
  constexpr uint32_t kFirst[] = {0};
  Builder& builder = context.builder;
  const Type& type = *pointer.pointee;
  const std::span<const uint32_t> outer = pointer.dynamic ? pointer.choices : kFirst;
  const uint64_t count = uint64_t{type.length} * outer.size();
  if (count == 0) malformed("{} cannot take this index", describe(type));
  context.budget.charge(count);
  const std::span<uint32_t> choices = context.arena.array<uint32_t>(count);
  for (uint32_t i = 0; i < count; ++i) {
    choices[i] = outer[i / type.length] + type.first_scalar_of(i % type.length);
  }
  if (pointer.dynamic) {
    const Value row = context.visible(pointer.dynamic);
    index = builder.iadd(builder.imul(row, builder.u32(type.length)), index);
  }
  pointer.dynamic = index;
  pointer.choices = choices;
}

void descend_dynamically(Context& context, Pointer& pointer, Value index) {
  Builder& builder = context.builder;
  const Type& type = *pointer.pointee;
  require_elements(type);
  if (pointer.among_descriptors) {
    if (pointer.descriptor_element) {
      const Value outer = context.visible(pointer.descriptor_element);
      index = builder.iadd(builder.imul(outer, builder.u32(type.length)), index);
    }
    pointer.descriptor_element = index;
    pointer.among_descriptors = type.element->kind == Type::Kind::array;
  } else if (counts_scalars(pointer.space())) {
    add_choices(context, pointer, index);
  } else {
    const Value step = index_to_bytes(context, pointer, index);
    pointer.dynamic = pointer.dynamic ? builder.iadd(context.visible(pointer.dynamic), step) : step;
  }
  pointer.pointee = type.element;
}

}  // namespace

void descend(Context& context, Pointer& pointer, uint32_t index) {
  const Type& type = *pointer.pointee;
  if (type.kind == Type::Kind::structure) return descend_to_member(pointer, index);
  if (pointer.among_descriptors) {
    return descend_dynamically(context, pointer, context.builder.u32(index));
  }
  require_elements(type);
  // An index out of range is legal in code that never runs. Buffers check their own bounds.
  if (type.length != 0 && pointer.space() < Space::global) {
    index = std::min(index, type.length - 1);
  }
  pointer.offset += index * stride_of(pointer);
  pointer.pointee = type.element;
}

Value offset_of(Context& context, const Pointer& pointer, uint32_t start) {
  Builder& builder = context.builder;
  const uint32_t constant = start + pointer.offset;
  if (!pointer.dynamic) return builder.u32(constant);
  const Value dynamic = context.visible(pointer.dynamic);
  return constant == 0 ? dynamic : builder.iadd(dynamic, builder.u32(constant));
}

void translate_access_chain(Context& context, Instruction instruction) {
  Pointer& pointer = *context.arena.create<Pointer>(context.pointer(instruction[3]));
  const bool has_element = instruction.opcode() == spv::OpPtrAccessChain;
  if (has_element) {
    pointer.non_uniform |= context.id(instruction[4]).non_uniform;
    step_to_element(context, pointer, *context.id(instruction[3]).type, instruction[4]);
  }
  for (const uint32_t id : instruction.from(has_element ? 5 : 4)) {
    if (pointer.among_descriptors) pointer.non_uniform |= context.id(id).non_uniform;
    const Operand index = context.parts(id);
    if (index.numeric() != kInteger32) as_scalar(*index.type, Base::integer);
    if (const std::optional<uint64_t> known = context.constant(index[0])) {
      descend(context, pointer, low_word(*known));
    } else {
      descend_dynamically(context, pointer, context.index(id));
    }
  }
  const Type& type = context.type(instruction[1]);
  if (type.kind != Type::Kind::pointer) malformed("the result is not a pointer");
  context.require_shape(*pointer.pointee, *type.element);
  context.define(instruction[2], type, pointer);
}

}  // namespace scoria::vtn
