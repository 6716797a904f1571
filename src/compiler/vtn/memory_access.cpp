#include "compiler/vtn/memory_access.h"

#include <algorithm>

#include "compiler/vtn/topics.h"

namespace scoria::vtn {
namespace {

using nir::Op;
using Vector = std::array<Value, kMaxComponents>;

constexpr unsigned kLargestAlignmentLog2 = 4;
constexpr uint32_t kStepsForAPart = 4;

// Whether one nir op moves the whole pointee.
bool is_one_access(const Pointer& pointer) {
  const Type::Kind kind = pointer.pointee->kind;
  if (kind != Type::Kind::vector) return kind == Type::Kind::scalar;
  return !pointer.row_major && pointer.space() != Space::private_array;
}

Op load_op(Space space) {
  switch (space) {
    case Space::private_array:
      return Op::load_private;
    case Space::constant_data:
      return Op::load_constant_data;
    case Space::shared:
      return Op::load_shared;
    case Space::push_constant:
      return Op::load_push_constant;
    case Space::uniform_buffer:
      return Op::load_uniform;
    default:
      return Op::load_buffer;
  }
}

// With the memory operands that begin at that word, if there are any.
Pointer qualified(Pointer pointer, Instruction instruction, uint32_t word) {
  const uint32_t mask = word < instruction.size() ? instruction[word] : 0;
  if (mask & spv::MemoryAccessVolatileMask) pointer.qualifiers |= kVolatile;
  if (mask & spv::MemoryAccessNontemporalMask) pointer.qualifiers |= kNontemporal;
  return pointer;
}

}  // namespace

void Memory::translate(Instruction instruction) {
  switch (instruction.opcode()) {
    case spv::OpVariable:
      return translate_variable(instruction);
    case spv::OpLoad:
      return translate_load(instruction);
    case spv::OpStore:
      return translate_store(instruction);
    case spv::OpCopyMemory:
      return translate_copy(instruction);
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain:
      return translate_access_chain(context_, instruction);
    case spv::OpArrayLength:
      return translate_array_length(instruction);
    default:
      refuse_instruction(instruction);
  }
}

void Memory::translate_variable(Instruction instruction) {
  const Pointer& pointer = placement_.declare(instruction);
  // An output belongs to an entry point of another stage.
  if (instruction.size() <= 4 || pointer.space() == Space::unsupported) return;
  if (pointer.space() >= Space::shared) {
    unsupported("an initializer is not supported in the storage class {}",
                enumerant_name(Enum::StorageClass, instruction[3]));
  }
  store(pointer, context_.parts(instruction[4], *pointer.pointee).values);
}

void Memory::translate_load(Instruction instruction) {
  const Type& type = context_.value_type(instruction[1]);
  const Pointer& pointer = context_.pointer(instruction[3]);
  context_.require_shape(*pointer.pointee, type);
  Value* values = context_.allocate(type);
  load(qualified(pointer, instruction, 4), values);
  context_.define(instruction[2], type, values);
}

void Memory::translate_store(Instruction instruction) {
  const Pointer& pointer = context_.pointer(instruction[1]);
  const Operand stored = context_.parts(instruction[2], *pointer.pointee);
  store(qualified(pointer, instruction, 3), stored.values);
}

// A second mask, if there is one, is for the source.
void Memory::translate_copy(Instruction instruction) {
  const Pointer& target = context_.pointer(instruction[1]);
  const Pointer& source = context_.pointer(instruction[2]);
  context_.require_shape(*source.pointee, *target.pointee);
  Value* values = context_.allocate(Context::check_value_type(*target.pointee));
  const bool is_aligned = instruction.size() > 3 && (instruction[3] & spv::MemoryAccessAlignedMask);
  const uint32_t second_mask = is_aligned ? 5 : 4;
  load(qualified(source, instruction, second_mask < instruction.size() ? second_mask : 3), values);
  store(qualified(target, instruction, 3), values);
}

void Memory::translate_array_length(Instruction instruction) {
  const Type& type = context_.type(instruction[1]);
  require_type(type, kInteger32);
  Pointer pointer = context_.pointer(instruction[3]);
  descend(context_, pointer, instruction[4]);
  const Type& array = *pointer.pointee;
  if (!has_descriptor(pointer.space()) || array.length != 0 || array.array_stride == 0) {
    malformed("the member is not a buffer's runtime array with an ArrayStride");
  }
  Builder& builder = context_.builder;
  const Value offset = builder.u32(pointer.offset);
  const Value size = builder.umax(builder.buffer_size(descriptor_of(pointer)), offset);
  const Value bytes = builder.isub(size, offset);
  Value* length = context_.allocate(type);
  *length = builder.udiv(bytes, builder.u32(array.array_stride));
  context_.define(instruction[2], type, length);
}

uint32_t Memory::place_of(const Pointer& pointer) {
  Storage& storage = *pointer.storage;
  if (!storage.live) malformed("the function of the variable %{} has returned", storage.id);
  return placement_.place_of(storage);
}

Value Memory::descriptor_of(const Pointer& pointer) {
  Builder& builder = context_.builder;
  const Value element =
      pointer.descriptor_element ? context_.visible(pointer.descriptor_element) : builder.u32(0);
  return builder.descriptor(nir::kWord, element, place_of(pointer));
}

Address Memory::address_of(const Pointer& pointer) {
  Builder& builder = context_.builder;
  const Space space = pointer.space();
  const uint32_t place = place_of(pointer);
  const bool has_base = space == Space::shared || space == Space::constant_data;
  const uint32_t constant = pointer.offset + (has_base ? place : 0);

  Address address = {};
  if (has_descriptor(space)) address.descriptor = descriptor_of(pointer);
  address.offset = pointer.dynamic ? context_.visible(pointer.dynamic) : builder.u32(constant);
  if (pointer.dynamic && constant != 0) {
    address.offset = builder.iadd(address.offset, builder.u32(constant));
  }

  nir::Access& access = address.access;
  access.alignment_log2 =
      std::clamp<unsigned>(builder.bounds(address.offset).trailing_zeros(),
                           std::countr_zero(pointer.pointee->alignment), kLargestAlignmentLog2);
  if (space == Space::private_array) access.object = static_cast<uint16_t>(place);
  const Qualifiers qualifiers = pointer.qualifiers;
  if (space == Space::shared || space == Space::storage_buffer) {
    access.is_volatile = (qualifiers & kVolatile) != 0;
  }
  if (space == Space::storage_buffer) {
    access.coherent = (qualifiers & (kCoherent | kVolatile)) != 0;
    access.nontemporal = (qualifiers & kNontemporal) != 0;
    access.read_only = (qualifiers & ~kNontemporal) == kNonWritable;
  }
  return address;
}

void Memory::load(const Pointer& pointer, Value* values) {
  if (counts_scalars(pointer.space())) return load_scalars(pointer, values);
  if (is_one_access(pointer)) return load_vector(pointer, values);
  const Type& type = *pointer.pointee;
  context_.budget.charge(uint64_t{type.length} * kStepsForAPart);
  context_.check_size();
  for (uint32_t i = 0; i < type.length; ++i) {
    Pointer part = pointer;
    descend(context_, part, i);
    load(part, values + type.first_scalar_of(i));
  }
}

void Memory::store(const Pointer& pointer, const Value* values) {
  switch (pointer.space()) {
    case Space::registers:
      return store_registers(pointer, values);
    case Space::constant_data:  // It holds what every store to it stores.
      return;
    case Space::private_array:
    case Space::shared:
    case Space::storage_buffer:
      break;
    default:
      place_of(pointer);
      malformed("the variable %{} cannot be written", pointer.storage->id);
  }
  if (is_one_access(pointer)) return store_vector(pointer, values);
  const Type& type = *pointer.pointee;
  context_.budget.charge(uint64_t{type.length} * kStepsForAPart);
  context_.check_size();
  for (uint32_t i = 0; i < type.length; ++i) {
    Pointer part = pointer;
    descend(context_, part, i);
    store(part, values + type.first_scalar_of(i));
  }
}

void Memory::load_scalars(const Pointer& pointer, Value* values) {
  const uint32_t place = place_of(pointer);
  const uint32_t count = pointer.dynamic ? pointer.vector_length : pointer.pointee->scalars;
  Vector vector;
  Value* loaded = pointer.dynamic ? vector.data() : values;
  if (pointer.space() == Space::registers) {
    for (uint32_t i = 0; i < count; ++i) {
      loaded[i] = context_.variables.read(nir::Variable{place + pointer.offset + i});
    }
  } else {
    for (uint32_t i = 0; i < count; ++i) {
      loaded[i] = load_built_in(context_, place, *pointer.storage->type, pointer.offset + i);
    }
  }
  if (pointer.dynamic) {
    *values = select_by_index(context_.builder, context_.visible(pointer.dynamic), {loaded, count});
  }
}

void Memory::store_registers(const Pointer& pointer, const Value* values) {
  nir::Variables& variables = context_.variables;
  const uint32_t first = place_of(pointer) + pointer.offset;
  if (!pointer.dynamic) {
    const uint32_t count = pointer.pointee->scalars;
    if (count > kMaxComponents) context_.budget.charge(count);
    for (uint32_t i = 0; i < count; ++i) {
      variables.write(nir::Variable{first + i}, context_.visible(values[i]));
    }
    return;
  }
  Builder& builder = context_.builder;
  const Value index = context_.visible(pointer.dynamic);
  const Value value = context_.visible(*values);
  for (uint32_t i = 0; i < pointer.vector_length; ++i) {
    const nir::Variable variable{first + i};
    const Value is_chosen = builder.ieq(index, builder.u32(i));
    variables.write(variable, builder.select(is_chosen, value, variables.read(variable)));
  }
}

void Memory::load_vector(const Pointer& pointer, Value* values) {
  Builder& builder = context_.builder;
  const Numeric shape = pointer.pointee->numeric;
  const bool is_boolean = shape.base == Base::boolean;
  const nir::Type type(is_boolean ? 32 : shape.bits, shape.components);
  const Address address = address_of(pointer);
  const Value sources[] = {address.descriptor, address.offset};
  const Value loaded = builder.emit({load_op(pointer.space()), type,
                                     std::span(sources).last(address.descriptor ? 2 : 1),
                                     std::bit_cast<uint32_t>(address.access)});
  for (uint32_t i = 0; i < shape.components; ++i) {
    values[i] = builder.extract(loaded, i);
    if (is_boolean) values[i] = builder.ine(values[i], builder.u32(0));
  }
}

void Memory::store_vector(const Pointer& pointer, const Value* values) {
  Builder& builder = context_.builder;
  const Numeric shape = pointer.pointee->numeric;
  Vector components;
  for (uint32_t i = 0; i < shape.components; ++i) {
    components[i] = context_.visible(values[i]);
    if (shape.base == Base::boolean) {
      const Value one = builder.u32(1);
      components[i] = builder.select(components[i], one, builder.u32(0));
    }
  }
  const Value data = builder.vec({components.data(), shape.components});
  Address address = address_of(pointer);
  address.access.read_only = false;
  if (address.descriptor) {
    builder.store_buffer(address.descriptor, address.offset, data, address.access);
  } else if (pointer.space() == Space::shared) {
    builder.store_shared(address.offset, data, address.access);
  } else {
    builder.store_private(address.offset, data, address.access);
  }
}

}  // namespace scoria::vtn
