#include "compiler/vtn/usage.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace scoria::vtn {

void Usages::note(Instruction instruction) {
  switch (instruction.opcode()) {
    case spv::OpVariable:
      if (instruction[3] == spv::StorageClassFunction ||
          instruction[3] == spv::StorageClassPrivate) {
        note_root(instruction, instruction[2]);
        if (instruction.size() > 4) note_store(instruction[2], instruction[4]);
        if (instruction[3] == spv::StorageClassPrivate &&
            (context_.features & kFeatureVariablePointers)) {
          note_pointer_sources(instruction);
        }
      }
      return;
    case spv::OpFunctionParameter:
      return note_root(instruction, 0);
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain:
    case spv::OpCopyObject:
      return note_derived(instruction);
    case spv::OpStore:
      return note_store(instruction[1], instruction[2]);
    case spv::OpCopyMemory:
      of(instruction[1]).written = true;
      return;
    case spv::OpExtInst:
      if (context_.id(instruction[3]).kind == Id::Kind::glsl_set &&
          (instruction[4] == GLSLstd450Modf || instruction[4] == GLSLstd450Frexp)) {
        of(instruction.at(6)).written = true;
      }
      return;
    default:
      return;
  }
}

// A variable that this marks in vain costs a comparison at each access through a variable pointer.
void Usages::note_pointer_sources(Instruction instruction) {
  std::span<const uint32_t> ids;
  switch (instruction.opcode()) {
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain:
    case spv::OpPtrAccessChain:
    case spv::OpCopyObject:
    case spv::OpSelect:
    case spv::OpPhi:
    case spv::OpFunctionCall:
    case spv::OpCompositeConstruct:
      ids = instruction.from(3);
      break;
    case spv::OpCompositeInsert:
      ids = instruction.from(3).first(1);
      break;
    case spv::OpVariable:
      ids = instruction.from(4);
      break;
    case spv::OpStore:
      ids = instruction.from(2).first(1);
      break;
    case spv::OpReturnValue:
      ids = instruction.from(1);
      break;
    default:
      return;
  }
  if (chosen_.empty()) chosen_.resize(context_.module.id_bound);
  for (const uint32_t id : ids) {
    if (id < chosen_.size()) chosen_[id] = true;
  }
}

void Usages::note_argument(uint32_t argument, uint32_t parameter) {
  of(argument).written |= of(parameter).written;
  of(argument).indexed |= of(parameter).indexed;
}

// Until it runs, the `type` of a pointer's id is its pointee.
bool Usages::set_pointee(Instruction instruction) {
  const Type& type = context_.type(instruction[1]);
  if (type.kind != Type::Kind::pointer) return false;
  context_.id(instruction[2]).type = type.element;
  return true;
}

void Usages::note_root(Instruction instruction, uint32_t variable) {
  if (!set_pointee(instruction)) return;
  context_.id(instruction[2]).usage = usages_.size();
  usages_.push_back({.variable = variable});
}

void Usages::note_derived(Instruction instruction) {
  const Id& base = context_.id(instruction[3]);
  if (base.usage == 0 || !set_pointee(instruction)) return;
  context_.id(instruction[2]).usage = base.usage;
  Usage& usage = usages_[base.usage];
  usage.indexed = usage.indexed || indexes_dynamically(base.type, instruction.from(4));
}

bool Usages::indexes_dynamically(const Type* type, std::span<const uint32_t> indices) {
  for (const uint32_t id : indices) {
    if (type->is_vector_or_scalar() || type->length == 0) return false;
    const std::optional<uint64_t> index = context_.known_scalar(id);
    if (!index) return true;
    type = &type->part(*index < type->length ? static_cast<uint32_t>(*index) : 0);
  }
  return false;
}

// A load that no store precedes may give anything, so it may as well give the constant.
void Usages::note_store(uint32_t pointer, uint32_t value) {
  Usage& usage = of(pointer);
  const bool is_constant = context_.id(value).kind == Id::Kind::value;
  if (pointer == usage.variable && is_constant && (!usage.constant || usage.constant == value)) {
    usage.constant = value;
  } else {
    usage.written = true;
  }
}

}  // namespace scoria::vtn
