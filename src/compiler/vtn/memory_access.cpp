#include "compiler/vtn/memory_access.h"

#include <algorithm>

#include "compiler/vtn/handles.h"
#include "compiler/vtn/images.h"
#include "compiler/vtn/topics.h"
#include "util/bits.h"

namespace scoria::vtn {
namespace {

using nir::Op;
using Vector = std::array<Value, kMaxComponents>;

constexpr unsigned kLargestAlignmentLog2 = 4;
constexpr uint32_t kStepsForAPart = 4;

// Whether one nir op moves the whole pointee.
bool is_one_access(const Pointer& pointer) {
  const Type::Kind kind = pointer.pointee->kind;
  if (kind != Type::Kind::vector) return pointer.pointee->is_vector_or_scalar();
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
    case Space::global:
      return Op::load_global;
    case Space::uniform_buffer:
      return Op::load_uniform;
    default:
      return Op::load_buffer;
  }
}

Op store_op(Space space) {
  if (space == Space::global) return Op::store_global;
  if (space == Space::shared) return Op::store_shared;
  return space == Space::storage_buffer ? Op::store_buffer : Op::store_private;
}

constexpr uint32_t kCoherentAccess =
    uint32_t{spv::MemoryAccessMakePointerAvailableMask} | spv::MemoryAccessMakePointerVisibleMask;

// With the memory operands that begin at that word, if there are any.
Pointer qualified(Pointer pointer, Instruction instruction, uint32_t word) {
  const uint32_t mask = word < instruction.size() ? instruction[word] : 0;
  if (mask & spv::MemoryAccessVolatileMask) pointer.qualifiers |= kVolatile;
  if (mask & spv::MemoryAccessNontemporalMask) pointer.qualifiers |= kNontemporal;
  if (mask & kCoherentAccess) pointer.qualifiers |= kCoherent;
  if (mask & spv::MemoryAccessAlignedMask) {
    const uint32_t alignment = instruction.at(word + 1);
    if (!std::has_single_bit(alignment))
      malformed("the alignment {} is not a power of two", alignment);
    pointer.aligned_offset = pointer.offset;
    pointer.alignment_log2 = static_cast<uint8_t>(std::countr_zero(alignment));
  }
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
    case spv::OpPtrAccessChain:
      return translate_access_chain(context_, instruction);
    case spv::OpPtrEqual:
    case spv::OpPtrNotEqual:
    case spv::OpPtrDiff:
      return translate_pointer_comparison(context_, instruction);
    case spv::OpImageTexelPointer:
      return translate_texel_pointer(context_, instruction);
    case spv::OpArrayLength:
      return translate_array_length(instruction);
    default:
      refuse_instruction(instruction);
  }
}

void Memory::translate_variable(Instruction instruction) {
  const Pointer& pointer = placement_.declare(instruction);
  // An output may belong to an entry point of another stage.
  if (instruction.size() <= 4 || pointer.space() == Space::unsupported) return;
  if (pointer.space() == Space::shared) {
    for (const Value value : context_.parts(instruction[4], *pointer.pointee).scalars()) {
      if (context_.constant(value) != 0) malformed("a Workgroup variable can only start as zero");
    }
    context_.budget.charge(pointer.pointee->scalars);
    place_of(pointer);
    clears_shared_ = true;
    return;
  }
  if (pointer.space() > Space::shared) {
    unsupported("an initializer is not supported in the storage class {}",
                enumerant_name(Enum::StorageClass, instruction[3]));
  }
  store(pointer, context_.parts(instruction[4], *pointer.pointee).values);
}

// No code has run yet, so they are the first in shared memory.
void Memory::clear_shared_variables() {
  if (!clears_shared_) return;
  Builder& builder = context_.builder;
  nir::Interface& interface = context_.shader.interface;
  constexpr uint32_t kWordBytes = sizeof(uint32_t);
  interface.shared_bytes = align_up(interface.shared_bytes, kWordBytes);
  const auto [width, height, depth] = interface.workgroup_size;

  const Value index = local_index(builder);
  const Value first = builder.imul(index, builder.u32(kWordBytes));
  const Value offset = builder.loop_phi(builder.begin_loop(), first);
  builder.break_if(builder.uge(offset, builder.u32(interface.shared_bytes)));
  builder.store_shared(offset, builder.u32(0), {});
  builder.set_next(offset, builder.iadd(offset, builder.u32(width * height * depth * kWordBytes)));
  builder.end_loop();
  builder.barrier({nir::Scope::workgroup, nir::Scope::workgroup, nir::kStateShared, true, true});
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
  const uint32_t first_mask = instruction.size() > 3 ? instruction[3] : 0;
  const uint32_t second_mask =
      4 + std::popcount(first_mask & (kCoherentAccess | spv::MemoryAccessAlignedMask));
  load(qualified(source, instruction, second_mask < instruction.size() ? second_mask : 3), values);
  store(qualified(target, instruction, 3), values);
}

void Memory::translate_array_length(Instruction instruction) {
  const Type& type = context_.type(instruction[1]);
  require_type(type, kInteger32);
  Pointer pointer = context_.pointer(instruction[3]);
  descend(context_, pointer, instruction[4]);
  const Type& array = *pointer.pointee;
  const bool is_buffer = has_descriptor(pointer.space()) && pointer.space() != Space::handle;
  if (!is_buffer || array.length != 0 || array.array_stride == 0) {
    malformed("the member is not a buffer's runtime array with an ArrayStride");
  }
  Builder& builder = context_.builder;
  const Value offset = builder.u32(pointer.offset);
  Value size = offset;
  for_each_buffer(pointer, {&size, 1}, [&](const Pointer& buffer) {
    size = builder.buffer_size(descriptor_of(buffer));
  });
  const Value bytes = builder.isub(builder.umax(size, offset), offset);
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

  Address address = {space};
  if (has_descriptor(space)) address.resource = descriptor_of(pointer);
  if (space == Space::global) address.resource = context_.visible(pointer.base);
  address.offset = offset_of(context_, pointer, has_base ? place : 0);

  const unsigned known_alignment_log2 =
      space == Space::global
          ? std::min<unsigned>(pointer.alignment_log2,
                               std::countr_zero(pointer.offset - pointer.aligned_offset))
          : builder.bounds(address.offset).trailing_zeros();
  nir::Access& access = address.access;
  access.alignment_log2 = std::clamp<unsigned>(
      known_alignment_log2, std::countr_zero(pointer.pointee->alignment), kLargestAlignmentLog2);
  if (space == Space::private_array) access.object = static_cast<uint16_t>(place);
  const Qualifiers qualifiers = pointer.qualifiers;
  const bool is_buffer = space == Space::storage_buffer || space == Space::global;
  if (space == Space::shared || is_buffer) {
    access.is_volatile = (qualifiers & kVolatile) != 0;
  }
  if (is_buffer) {
    access.coherent = (qualifiers & (kCoherent | kVolatile)) != 0;
    access.nontemporal = (qualifiers & kNontemporal) != 0;
    access.read_only = (qualifiers & ~kNontemporal) == kNonWritable;
  }
  return address;
}

Value Memory::emit(Op op, nir::Type type, const Address& address,
                   std::initializer_list<Value> data) {
  std::array<Value, nir::kMaxFixedSources> sources = {address.resource, address.offset};
  std::copy(data.begin(), data.end(), sources.begin() + 2);
  return context_.builder.emit(
      {op, type, std::span(sources).first(2 + data.size()).subspan(address.resource ? 0 : 1),
       std::bit_cast<uint32_t>(address.access)});
}

void Memory::load(const Pointer& pointer, Value* values) {
  if (counts_scalars(pointer.space())) return load_scalars(pointer, values);
  if (pointer.space() == Space::handle) return load_parts(pointer, values);
  if (pointer.space() == Space::texel) {
    *values = access_texel(context_, pointer, nir::ImageOperation{Op::image_load, nir::kWord});
    return;
  }
  if (pointer.base && pointer.space() == Space::storage_buffer) {
    Value* next = values;
    for_each_scalar(*pointer.pointee, context_.budget,
                    [&](nir::Type type) { *next++ = context_.builder.undef(type); });
  }
  for_each_buffer(pointer, {values, pointer.pointee->scalars},
                  [&](const Pointer& whole) { load_parts(whole, values); });
}

void Memory::load_parts(const Pointer& pointer, Value* values) {
  if (is_one_access(pointer)) return load_vector(pointer, values);
  const Type& type = *pointer.pointee;
  context_.budget.charge(uint64_t{type.length} * kStepsForAPart);
  context_.check_size();
  for (uint32_t i = 0; i < type.length; ++i) {
    Pointer part = pointer;
    descend(context_, part, i);
    load_parts(part, values + type.first_scalar_of(i));
  }
}

void Memory::store(const Pointer& pointer, const Value* values) {
  switch (pointer.space()) {
    case Space::registers:
      return store_registers(pointer, values);
    case Space::constant_data:  // It holds what every store to it stores.
      return;
    case Space::texel:
      access_texel(context_, pointer,
                   nir::ImageOperation{.op = Op::image_store, .data = context_.visible(*values)});
      return;
    case Space::private_array:
    case Space::shared:
    case Space::global:
    case Space::storage_buffer:
      return for_each_buffer(pointer, {}, [&](const Pointer& part) { store_parts(part, values); });
    default:
      place_of(pointer);
      malformed("the variable %{} cannot be written", pointer.storage->id);
  }
}

void Memory::store_parts(const Pointer& pointer, const Value* values) {
  if (is_one_access(pointer)) return store_vector(pointer, values);
  const Type& type = *pointer.pointee;
  context_.budget.charge(uint64_t{type.length} * kStepsForAPart);
  context_.check_size();
  for (uint32_t i = 0; i < type.length; ++i) {
    Pointer part = pointer;
    descend(context_, part, i);
    store_parts(part, values + type.first_scalar_of(i));
  }
}

void Memory::load_scalars(const Pointer& pointer, Value* values, const InterpolationPlace* place) {
  const uint32_t start = place_of(pointer);
  const auto read = [&](uint32_t offset) {
    const uint32_t scalar = pointer.offset + offset;
    if (pointer.space() == Space::registers)
      return context_.variables.read(nir::Variable{start + scalar});
    if (pointer.space() == Space::input) return context_.io->load(start + scalar, place);
    return load_built_in(context_, start, *pointer.storage->type, scalar);
  };
  const uint32_t count = pointer.pointee->scalars;
  for (uint32_t i = 0; i < count; ++i) values[i] = read(i);
  if (!pointer.dynamic) return;
  Builder& builder = context_.builder;
  context_.budget.charge(pointer.choices.size() * count);
  const Value index = context_.visible(pointer.dynamic);
  for (uint32_t choice = 1; choice < pointer.choices.size(); ++choice) {
    const Value is_chosen = builder.ieq(index, builder.u32(choice));
    for (uint32_t i = 0; i < count; ++i) {
      values[i] = builder.select(is_chosen, read(pointer.choices[choice] + i), values[i]);
    }
  }
}

void Memory::store_registers(const Pointer& pointer, const Value* values) {
  nir::Variables& variables = context_.variables;
  const uint32_t first = place_of(pointer) + pointer.offset;
  const uint32_t count = pointer.pointee->scalars;
  if (!pointer.dynamic) {
    if (count > kMaxComponents) context_.budget.charge(count);
    for (uint32_t i = 0; i < count; ++i) {
      variables.write(nir::Variable{first + i}, context_.visible(values[i]));
    }
    return;
  }
  Builder& builder = context_.builder;
  const Value index = context_.visible(pointer.dynamic);
  context_.budget.charge(pointer.choices.size() * count);
  for (uint32_t choice = 0; choice < pointer.choices.size(); ++choice) {
    const Value is_chosen = builder.ieq(index, builder.u32(choice));
    for (uint32_t i = 0; i < count; ++i) {
      const nir::Variable variable{first + pointer.choices[choice] + i};
      const Value value = context_.visible(values[i]);
      variables.write(variable, builder.select(is_chosen, value, variables.read(variable)));
    }
  }
}

void Memory::load_vector(const Pointer& pointer, Value* values) {
  if (pointer.space() == Space::handle) return load_handle(context_, pointer, values);
  Builder& builder = context_.builder;
  const Numeric shape = pointer.pointee->numeric;
  const bool is_boolean = shape.base == Base::boolean;
  const nir::Type type(is_boolean ? 32 : shape.bits, shape.components);
  const Value loaded = emit(load_op(pointer.space()), type, address_of(pointer));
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
  emit(store_op(address.space), nir::Type(), address, {data});
}

}  // namespace scoria::vtn
