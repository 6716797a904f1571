#include "compiler/dxil/llvm/module.h"

#include <algorithm>

#include "util/bits.h"
#include "util/error.h"

namespace scoria::dxil {

using TypeKind = TypeInfo::Kind;
using ValueKind = ValueInfo::Kind;

Module::Module(Arena& arena)
    : types{{TypeKind::none}},
      values(arena, 1),
      nodes(arena, 1),
      instructions(arena),
      arena_(arena) {
  for (const uint32_t bits : {1, 8, 16, 32, 64}) types.push_back({TypeKind::integer, bits});
  for (const uint32_t bits : {16, 32, 64}) types.push_back({TypeKind::real, bits});
  declare("main", {kVoid}, Attributes::none);
  begin_block(new_block());
}

// A module has a few dozen types, and a few for each size of its constant buffers.
Type Module::intern(const TypeInfo& info) {
  const Type type{low_word(std::find(types.begin(), types.end(), info) - types.begin())};
  if (type == types.size()) types.push_back(info);
  return type;
}

Type Module::pointer_to(Type type, uint32_t address_space) {
  return intern({TypeKind::pointer, address_space, {type}});
}

Type Module::array_of(Type element, uint32_t count) {
  return intern({TypeKind::array, count, {element}});
}

Type Module::structure(std::string name, std::vector<Type> members) {
  return intern({TypeKind::structure, 0, std::move(members), std::move(name)});
}

uint32_t Module::alignment_of(Type scalar_or_array) const {
  const TypeInfo& info = types[scalar_or_array];
  return (info.kind == TypeKind::array ? types[info.parts[0]] : info).number / 8;
}

Value Module::add_value(const ValueInfo& info) {
  values.push_back(info);
  return Value{values.size() - 1};
}

Value Module::constant(Type scalar, uint64_t bits) {
  SCORIA_ASSERT(scalar < std::size(scalars_));
  bits &= low_mask(types[scalar].number);
  Value& value = scalars_[scalar][bits];
  if (!value) value = add_value({ValueKind::scalar, scalar, bits});
  return value;
}

Value Module::undef(Type type) {
  Value& value = undefs_[type];
  if (!value) value = add_value({ValueKind::undef, type});
  return value;
}

Value Module::constant_data(std::span<const uint32_t> words) {
  return add_value({ValueKind::data, array_of(kI32, low_word(words.size())), 0, words});
}

Value Module::constant_structure(Type type, std::initializer_list<Value> members) {
  const std::span<uint32_t> parts = arena_.array<uint32_t>(members.size());
  std::copy(members.begin(), members.end(), parts.begin());
  return add_value({ValueKind::structure, type, 0, parts});
}

Value Module::add_global(std::string name, Value initializer, uint32_t address_space) {
  const Type type = pointer_to(type_of(initializer), address_space);
  const Value value = add_value({ValueKind::global, type, globals.size()});
  globals.push_back({std::move(name), value, initializer});
  return value;
}

Value Module::declare(const std::string& name, std::vector<Type> signature, Attributes attributes) {
  for (const Function& function : functions) {
    if (function.name == name) return function.value;
  }
  const Type type = pointer_to(intern({TypeKind::function, 0, std::move(signature)}));
  const Value value = add_value({ValueKind::function, type, functions.size()});
  functions.push_back({name, value, attributes});
  return value;
}

Node Module::string(std::string_view text) {
  const std::span<const char> kept = arena_.copy(std::span(text));
  nodes.push_back({.text = {kept.data(), kept.size()}, .is_string = true});
  return Node{nodes.size() - 1};
}

Node Module::node(Value value) {
  const auto [entry, is_new] = value_nodes_.try_emplace(value, Node{nodes.size()});
  if (is_new) nodes.push_back({.value = value});
  return entry->second;
}

Node Module::tuple(std::span<const Node> members) {
  nodes.push_back({.members = arena_.copy(members)});
  return Node{nodes.size() - 1};
}

void Module::begin_block(Block block) {
  current_block_ = block;
  append(ll::kLabel, kVoid, {}, {&block, 1});
}

Instruction& Module::append(const Opcode& opcode, Type type, std::span<const Value> operands,
                            std::span<const Block> blocks) {
  const Value result = type == kVoid ? kNoValue : add_value({ValueKind::instruction, type});
  return instructions.push_back({&opcode, arena_.copy(operands), arena_.copy(blocks), result});
}

}  // namespace scoria::dxil
