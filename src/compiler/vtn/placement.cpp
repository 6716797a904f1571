#include "compiler/vtn/placement.h"

#include "compiler/vtn/decorations.h"
#include "compiler/vtn/stage_io.h"
#include "util/bits.h"

namespace scoria::vtn {
namespace {

// A larger variable would not stay in registers anyway.
constexpr uint32_t kMostScalarsInRegisters = 1024;
constexpr uint32_t kWidestSharedAccess = 16;

}  // namespace

const Pointer& Placement::declare(Instruction variable) {
  const Type& type = context_.type(variable[1]);
  if (type.kind != Type::Kind::pointer) malformed("the result is not a pointer");
  Storage& storage = *context_.arena.create<Storage>(
      Storage{.id = variable[2], .storage_class = variable[3], .type = type.element});
  storage.space = space_of(storage);
  if (storage.space == Space::registers) storage.place = declare_registers(*storage.type);
  if (storage.space == Space::shared) unplaced_shared_bytes_ += storage.type->packed_bytes;
  const bool is_output = storage.storage_class == spv::StorageClassOutput;
  if (is_output || storage.storage_class == spv::StorageClassInput) context_.io->declare(storage);
  if (!is_output)
    live_.push_back(&storage);  // Outputs are read after the entry point has returned.

  Pointer& pointer = *context_.arena.create<Pointer>(Pointer{&storage, storage.type});
  pointer.among_descriptors =
      has_descriptor(storage.space) && storage.type->kind == Type::Kind::array;
  for (const Decoration* item = context_.decorations[storage.id]; item; item = item->next) {
    context_.budget.charge(1);
    pointer.qualifiers |= qualifier_of(*item);
  }
  context_.define(storage.id, type, pointer);
  if (storage.storage_class == spv::StorageClassStorageBuffer &&
      usages_.may_be_chosen(storage.id)) {
    choosable_buffers_.push_back(&pointer);
  }
  return pointer;
}

void Placement::release_down_to(uint32_t count) {
  while (live_.size() > count) {
    Storage& storage = *live_.pop_back();
    storage.live = false;
    if (storage.space != Space::registers) continue;
    for (uint32_t i = 0; i < storage.type->scalars; ++i) {
      context_.variables.release(nir::Variable{place_of(storage) + i});
    }
    context_.live_variables -= storage.type->scalars;
  }
}

Space Placement::space_of(const Storage& storage) {
  switch (storage.storage_class) {
    case spv::StorageClassFunction:
    case spv::StorageClassPrivate:
      return storage.type->is_value ? space_of_own(storage) : Space::unsupported;
    case spv::StorageClassWorkgroup:
      return storage.type->is_value && context_.stage() == Stage::compute ? Space::shared
                                                                          : Space::unsupported;
    case spv::StorageClassInput:
    case spv::StorageClassOutput:
      return space_of_io(storage);
    case spv::StorageClassUniformConstant:
      return storage.type->without_arrays().numeric.base == Base::handle ? Space::handle
                                                                         : Space::unsupported;
    case spv::StorageClassPushConstant:
      return Space::push_constant;
    case spv::StorageClassUniform:
      return storage.type->is_buffer_block ? Space::storage_buffer : Space::uniform_buffer;
    case spv::StorageClassStorageBuffer:
      return Space::storage_buffer;
    default:
      return Space::unsupported;
  }
}

Space Placement::space_of_io(const Storage& storage) {
  if (!storage.type->is_value) return Space::unsupported;
  const bool is_input = storage.storage_class == spv::StorageClassInput;
  const auto built_in = find_decoration(context_, storage.id, spv::DecorationBuiltIn);
  if (is_input && built_in && !is_distance(*built_in)) return Space::built_in;
  if (context_.stage() == Stage::compute || !context_.id(storage.id).in_interface)
    return Space::unsupported;
  kIoScalars.check(storage.type->scalars);
  return is_input ? Space::input : Space::registers;
}

Space Placement::space_of_own(const Storage& storage) {
  const Usage& usage = usages_.of(storage.id);
  if (!usage.indexed && storage.type->scalars <= kMostScalarsInRegisters) return Space::registers;
  return usage.constant && !usage.written ? Space::constant_data : Space::private_array;
}

uint32_t Placement::declare_registers(const Type& type) {
  constexpr uint32_t kStepsForAVariable = 8;
  context_.budget.charge(uint64_t{type.scalars} * kStepsForAVariable);
  context_.live_variables += type.scalars;
  uint32_t end = 0;
  for_each_scalar(type, context_.budget,
                  [&](nir::Type scalar) { end = context_.variables.declare(scalar) + 1; });
  return end - type.scalars;
}

uint32_t Placement::allocate(const Storage& storage) {
  switch (storage.space) {
    case Space::built_in:
      return find_decoration(context_, storage.id, spv::DecorationBuiltIn).value_or(0);
    case Space::private_array:
      return allocate_private_array(storage);
    case Space::constant_data:
      return find_or_add_table(storage);
    case Space::shared:
      return allocate_shared(*storage.type);
    case Space::push_constant:
      return 0;
    case Space::uniform_buffer:
      return resource_of(storage, nir::Resource::Kind::uniform_buffer);
    case Space::storage_buffer:
      return resource_of(storage, nir::Resource::Kind::storage_buffer);
    default:
      unsupported("%{}, of the storage class {}, is not supported", storage.id,
                  enumerant_name(Enum::StorageClass, storage.storage_class));
  }
}

uint32_t Placement::allocate_private_array(const Storage& storage) {
  std::optional<uint16_t>& array = usages_.of(storage.id).private_array;
  if (!array) {
    Vec<nir::PrivateArray>& arrays = context_.shader.interface.private_arrays;
    kPrivateBytes.check(private_bytes_ += storage.type->packed_bytes);
    kPrivateArrays.check(arrays.size() + 1);
    array = static_cast<uint16_t>(arrays.size());
    arrays.push_back({storage.type->packed_bytes});
  }
  return *array;
}

// Padding allows wide accesses, but must leave room for every variable that may still come.
uint32_t Placement::allocate_shared(const Type& type) {
  uint32_t& used = context_.shader.interface.shared_bytes;
  const uint32_t padded = align_up(used, kWidestSharedAccess);
  const bool pad = type.packed_bytes >= kWidestSharedAccess &&
                   padded + unplaced_shared_bytes_ <= options_.max_shared_bytes;
  const uint32_t offset = pad ? padded : align_up(used, type.alignment);
  Limit{options_.max_shared_bytes, "bytes of shared memory"}.check(offset + type.packed_bytes);
  unplaced_shared_bytes_ -= type.packed_bytes;
  used = offset + type.packed_bytes;
  return offset;
}

uint32_t Placement::find_or_add_table(const Storage& storage) {
  const uint32_t constant = usages_.of(storage.id).constant;
  const Operand contents = context_.parts(constant, *storage.type);
  context_.budget.charge(tables_.size());
  for (const Table& table : tables_) {
    if (table.constant == constant) return table.offset;
  }
  Vec<uint32_t>& data = context_.shader.interface.constant_data;
  const uint32_t offset =
      align_up<uint32_t>(data.size() * sizeof(uint32_t), storage.type->alignment);
  data.resize(div_round_up<size_t>(offset + storage.type->packed_bytes, sizeof(uint32_t)));
  write_table(*storage.type, contents.values, offset);
  return tables_.push_back({constant, offset}).offset;
}

void Placement::write_table(const Type& type, const Value* values, uint32_t offset) {
  context_.budget.charge(type.length);
  if (type.kind == Type::Kind::scalar) {
    const uint64_t bits = context_.constant(*values).value_or(0);
    auto* bytes = reinterpret_cast<std::byte*>(context_.shader.interface.constant_data.data());
    std::memcpy(bytes + offset, &bits, type.packed_bytes);
  }
  for (uint32_t i = 0; i < type.length; ++i) {
    const uint32_t at =
        type.members ? type.members[i].packed_offset : i * type.part(i).packed_bytes;
    write_table(type.part(i), values + type.first_scalar_of(i), offset + at);
  }
}

uint32_t Placement::resource_of(const Storage& storage, nir::Resource::Kind kind) {
  const auto set = find_decoration(context_, storage.id, spv::DecorationDescriptorSet);
  const auto binding = find_decoration(context_, storage.id, spv::DecorationBinding);
  if (!set || !binding) malformed("the variable %{} lacks a DescriptorSet or Binding", storage.id);
  Vec<nir::Resource>& resources = context_.shader.interface.resources;
  context_.budget.charge(resources.size());
  for (uint32_t i = 0; i < resources.size(); ++i) {
    const nir::Resource& other = resources[i];
    if (other.set == *set && other.binding == *binding && other.kind == kind) return i;
  }
  resources.push_back({*set, *binding, kind});
  return resources.size() - 1;
}

}  // namespace scoria::vtn
