// Pointers as values, which phis, selects and memory can hold. A physical one is its address. A
// variable pointer is three words: which variable, which of its buffers, and the offset.
#include "compiler/vtn/placement.h"

namespace scoria::vtn {
namespace {

using nir::Op;

constexpr nir::Type kLong(64);

// Of a variable pointer. The first is the id of a buffer's variable, and 0 in a null pointer.
enum Word : uint8_t { kVariable, kElement, kOffset };
constexpr uint32_t kAnySharedVariable = 1;

Space space_of(const Type& pointer_type) {
  if (pointer_type.storage_class == spv::StorageClassPhysicalStorageBuffer) return Space::global;
  return pointer_type.storage_class == spv::StorageClassWorkgroup ? Space::shared
                                                                  : Space::storage_buffer;
}

// From the pointee to the one that follows it.
uint32_t stride_of(const Type& pointer_type) {
  const uint32_t stride = space_of(pointer_type) == Space::shared
                              ? pointer_type.element->packed_bytes
                              : pointer_type.array_stride;
  if (stride == 0) malformed("the pointer's type has no ArrayStride");
  return aligned(stride, *pointer_type.element, "ArrayStride");
}

Operand pointer_operand(Context& context, uint32_t id) {
  const Operand operand = context.operand(id);
  if (operand.type->kind != Type::Kind::pointer) malformed("%{} is not a pointer", id);
  return operand;
}

}  // namespace

Operand Context::pointer_as_value(uint32_t number) {
  const Id& found = id(number);
  if (found.kind != Id::Kind::pointer || !found.type->is_value) wrong_kind(number, Id::Kind::value);
  const Pointer& pointer = *found.pointer;
  const Space space = space_of(*found.type);
  if (pointer.space() != space) malformed("%{} does not point into its storage class", number);

  Value* values = allocate(*found.type);
  const uint32_t start = space == Space::shared ? placement->place_of(*pointer.storage) : 0;
  const Value offset = offset_of(*this, pointer, start);
  if (space == Space::global) {
    const Value base = visible(pointer.base);
    *values = builder.iadd(base, builder.u2u(kLong, offset));
  } else {
    const uint32_t variable = space == Space::shared ? kAnySharedVariable : pointer.storage->id;
    values[kVariable] = pointer.base ? pointer.base : builder.u32(variable);
    values[kElement] = pointer.descriptor_element ? pointer.descriptor_element : builder.u32(0);
    values[kOffset] = offset;
  }
  return {found.type, values};
}

const Pointer& Context::value_as_pointer(uint32_t number) {
  const Id& found = id(number);
  if (found.kind != Id::Kind::value || found.type->kind != Type::Kind::pointer) {
    wrong_kind(number, Id::Kind::pointer);
  }
  const Type& type = *found.type;
  const Space space = space_of(type);
  Storage* storage =
      arena.create<Storage>(Storage{number, type.storage_class, type.element, space});
  storage->place = 0;
  Pointer& pointer = *arena.create<Pointer>(Pointer{storage, type.element});
  pointer.base = found.values[kVariable];
  if (space != Space::global) pointer.dynamic = found.values[kOffset];
  if (space == Space::storage_buffer) {
    pointer.descriptor_element = found.values[kElement];
    pointer.among_descriptors = type.element->is_block && type.element->kind == Type::Kind::array;
  }
  return pointer;
}

Pointer in_buffer(Pointer pointer, const Pointer& buffer) {
  pointer.storage = buffer.storage;
  pointer.base = kNoValue;
  pointer.qualifiers |= buffer.qualifiers;
  pointer.non_uniform = true;
  if (!buffer.among_descriptors) pointer.descriptor_element = kNoValue;
  return pointer;
}

void step_to_element(Context& context, Pointer& pointer, const Type& type, uint32_t index_id) {
  Builder& builder = context.builder;
  if (!type.is_value || pointer.space() != space_of(type)) {
    malformed("the base is neither a variable pointer nor a physical one");
  }
  if (pointer.space() == Space::global) {  // The index may be negative, which no offset can be.
    const Operand index = context.operand(index_id);
    as_scalar(*index.type, Base::integer);
    const Value wide = resize(builder, Op::i2i, kLong, index[0]);
    const Value step = builder.imul(wide, builder.constant(kLong, stride_of(type)));
    pointer.base = builder.iadd(context.visible(pointer.base), step);
    return;
  }
  const bool is_buffer = pointer.space() == Space::storage_buffer && type.element->is_block;
  const Value index = context.index(index_id);
  if (context.constant(index) == 0) return;
  const Value step = is_buffer ? index : builder.imul(index, builder.u32(stride_of(type)));
  Value& sum = is_buffer ? pointer.descriptor_element : pointer.dynamic;
  sum = sum ? builder.iadd(context.visible(sum), step) : step;
}

void translate_pointer_comparison(Context& context, Instruction instruction) {
  Builder& builder = context.builder;
  const Type& type = context.value_type(instruction[1]);
  const Operand a = pointer_operand(context, instruction[3]);
  const Operand b = context.operand(instruction[4], *a.type);
  Value* result = context.allocate(type);
  if (instruction.opcode() == spv::OpPtrDiff) {
    const Value bytes = builder.isub(a.scalars().back(), b.scalars().back());
    const Value stride = builder.constant(builder.type_of(bytes), stride_of(*a.type));
    *result = resize(builder, Op::i2i, as_scalar(type, Base::integer).scalar(),
                     builder.idiv(bytes, stride));
  } else {
    require_type(type, kBoolean);
    *result = builder.ieq(a[0], b[0]);
    for (uint32_t i = 1; i < a.size(); ++i)
      *result = builder.iand(*result, builder.ieq(a[i], b[i]));
    if (instruction.opcode() == spv::OpPtrNotEqual) *result = builder.inot(*result);
  }
  context.define(instruction[2], type, result);
}

}  // namespace scoria::vtn
