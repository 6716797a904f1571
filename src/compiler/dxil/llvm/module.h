// As much of an LLVM 3.7 module as a DXIL compute shader needs: one function without parameters,
// declarations, arrays of scalars as globals, and metadata.
//
// Types, values, blocks and nodes are dense ids. Equal types and equal scalar constants are one.
// A type's parts and a node's members come before it, and only a phi uses a later instruction.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/dxil/llvm/opcodes.h"
#include "util/vec.h"

namespace scoria::dxil {

enum Type : uint32_t { kVoid, kI1, kI8, kI16, kI32, kI64, kHalf, kFloat, kDouble, kScalarTypes };
enum Value : uint32_t { kNoValue };
enum Block : uint32_t {};
enum Node : uint32_t { kNullNode };

constexpr bool is_real(Type type) { return type >= kHalf && type <= kDouble; }

struct TypeInfo {
  enum class Kind : uint8_t { none, integer, real, pointer, array, vector, structure, function };

  Kind kind;
  uint32_t number = 0;      // Bits, elements, or a pointer's address space.
  std::vector<Type> parts;  // The element, the members, or the result and the parameters.
  std::string name;         // Of a structure, which may have none.

  bool operator==(const TypeInfo&) const = default;
};

struct ValueInfo {
  enum class Kind : uint8_t { global, function, undef, scalar, data, structure, instruction };

  Kind kind;
  Type type;
  uint64_t bits = 0;                // Of a scalar; or the index of a global or function.
  std::span<const uint32_t> parts;  // The words of data, or the Values of a structure.

  bool is_constant() const { return kind >= Kind::undef && kind <= Kind::structure; }
};

// An array that is internal and constant, or that the workgroup shares.
struct Global {
  std::string name;
  Value value;
  Value initializer;
};

constexpr uint32_t kSharedAddressSpace = 3;

// Each but `none` implies nounwind.
enum class Attributes : uint8_t { none, writes, read_only, read_none, no_duplicate, denormal_mode };

struct Function {
  std::string name;
  Value value;
  Attributes attributes;
};

struct NodeInfo {
  std::string_view text;  // A string has this, and a value the next. All else is a tuple.
  Value value = kNoValue;
  std::span<const Node> members;
  bool is_string = false;
};

struct NamedNode {
  std::string_view name;
  Node node;
};

struct Instruction {
  const Opcode* opcode;
  std::span<Value> operands;
  std::span<Block> blocks;
  Value result = kNoValue;
  uint8_t member = 0;  // Of extractvalue.
  // Arithmetic lacks the flag `fast`, and a call has the metadata dx.precise.
  bool precise = false;
  std::string_view comment;
};

constexpr std::string_view kTriple = "dxil-ms-dx";
constexpr std::string_view kPreciseKind = "dx.precise";
constexpr std::string_view kDenormalAttribute = "fp32-denorm-mode";

class Module {
 public:
  explicit Module(Arena& arena);

  Type intern(const TypeInfo& info);
  Type pointer_to(Type type, uint32_t address_space = 0);
  Type array_of(Type element, uint32_t count);
  Type structure(std::string name, std::vector<Type> members);

  Value constant(Type scalar, uint64_t bits);
  Value i32(uint32_t value) { return constant(kI32, value); }
  Value undef(Type type);
  Value constant_data(std::span<const uint32_t> words);
  Value constant_structure(Type type, std::initializer_list<Value> members);

  Value add_global(std::string name, Value initializer, uint32_t address_space);
  // Returns the one that has this name already, if there is one.
  Value declare(const std::string& name, std::vector<Type> signature, Attributes attributes);

  Node string(std::string_view text);
  Node node(Value value);
  Node number(uint32_t value) { return node(i32(value)); }
  Node tuple(std::span<const Node> members);
  Node tuple(std::initializer_list<Node> members) { return tuple(std::span(members)); }

  Block new_block() { return Block{block_count_++}; }
  void begin_block(Block block);
  Block current_block() const { return current_block_; }
  // The reference is good until the next instruction.
  Instruction& append(const Opcode& opcode, Type type, std::span<const Value> operands,
                      std::span<const Block> blocks = {});
  Value emit(const Opcode& opcode, Type type, std::initializer_list<Value> operands) {
    return append(opcode, type, operands).result;
  }

  const TypeInfo& operator[](Type type) const { return types[type]; }
  const ValueInfo& operator[](Value value) const { return values[value]; }
  Type type_of(Value value) const { return values[value].type; }
  Type pointee_of(Value pointer) const { return types[type_of(pointer)].parts[0]; }
  uint32_t alignment_of(Type scalar_or_array) const;
  uint32_t block_count() const { return block_count_; }
  const Function& entry() const { return functions[0]; }

  std::string_view data_layout;
  std::string_view denormal_mode;  // The value of Attributes::denormal_mode.
  Node precise_node = kNullNode;   // What a precise call has.
  std::vector<TypeInfo> types;
  Vec<ValueInfo> values;
  std::vector<Global> globals;
  std::vector<Function> functions;  // The first is the one with a body.
  Vec<NodeInfo> nodes;
  std::vector<NamedNode> named_nodes;
  Vec<Instruction> instructions;

 private:
  Value add_value(const ValueInfo& info);

  Arena& arena_;
  std::unordered_map<uint64_t, Value> scalars_[kScalarTypes];
  std::unordered_map<Type, Value> undefs_;
  std::unordered_map<Value, Node> value_nodes_;
  uint32_t block_count_ = 0;
  Block current_block_ = {};
};

}  // namespace scoria::dxil
