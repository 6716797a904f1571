// What all parts of the translator share: the meaning of each id, and the shader being built.
#pragma once

#include <optional>

#include "compiler/nir/variables.h"
#include "compiler/vtn/instruction.h"
#include "compiler/vtn/module.h"
#include "compiler/vtn/relaxed.h"
#include "compiler/vtn/translate.h"
#include "compiler/vtn/types.h"

namespace scoria::vtn {

using nir::Builder;
using nir::kNoValue;
using nir::Value;

struct Block;
struct Decoration;
struct Function;
class Placement;
struct Pointer;
class StageIo;

// Each time a function is inlined its ids are defined anew.
struct Id {
  enum class Kind : uint8_t {
    unused,
    reserved,  // Some instruction defines it, but has not run.
    type,
    value,
    pointer,
    block,
    function,
    glsl_set,
    ignored_set,
    unknown_set,
  };

  Kind kind = Kind::unused;
  bool exact : 1 = false;    // NoContraction.
  bool relaxed : 1 = false;  // RelaxedPrecision, where the target wants it.
  bool non_uniform : 1 = false;
  bool specialized : 1 = false;   // It is a specialization constant.
  bool in_interface : 1 = false;  // The entry point lists it.
  bool has_64_bits : 1 = false;   // Of a result in a function, even before it has run.
  uint32_t usage = 0;             // Of a pointer; see usage.h.
  const Type* type = nullptr;
  union {
    Value* values = nullptr;
    const Pointer* pointer;
    Block* block;
    Function* function;
  };
};

// A value as its row of scalars. Ids may share scalars.
struct Operand {
  const Type* type;
  Value* values;

  Numeric numeric() const { return type->numeric; }
  uint32_t size() const { return type->scalars; }
  Value operator[](uint32_t index) const { return values[index]; }
  std::span<const Value> scalars() const { return {values, size()}; }
};

// Every method that takes an id checks it.
class Context {
 public:
  Context(const Module& source, const Options& wanted, nir::Shader& target, nir::RewriteGate& gate);

  const Module& module;
  const Options& options;
  Arena& arena;
  nir::Shader& shader;
  Relaxation relaxation;
  Builder builder;
  nir::Variables variables;
  Budget budget;
  Instruction current;                       // What an error is about.
  std::span<const Decoration*> decorations;  // The newest of each id.
  Placement* placement = nullptr;            // Once code is built.
  StageIo* io = nullptr;                     // Likewise.
  Features features = 0;                     // Those that the module declares a capability of.
  bool all_exact = false;                    // For SignedZeroInfNanPreserve or Invariant.
  bool interpolates_freely = false;          // It declares InterpolationFunction.
  // What a break and an escape from a loop cost at most.
  uint32_t live_variables = 0;
  uint32_t most_breaks = 0;

  Id& id(uint32_t number) {
    if (number >= ids_.size()) [[unlikely]] {
      malformed("%{} is beyond the id bound", number);
    }
    return ids_[number];
  }

  Id& id(uint32_t number, Id::Kind kind) {
    Id& found = id(number);
    if (found.kind != kind) [[unlikely]] {
      wrong_kind(number, kind);
    }
    return found;
  }

  // For the one instruction of the module that defines the id.
  Id& reserve(uint32_t number) {
    Id& found = id(number);
    if (found.kind != Id::Kind::unused) malformed("%{} is defined twice", number);
    found.kind = Id::Kind::reserved;
    return found;
  }

  const Type& type(uint32_t number) { return *id(number, Id::Kind::type).type; }
  const Pointer& pointer(uint32_t number) {
    const Id& found = id(number);
    return found.kind == Id::Kind::pointer ? *found.pointer : value_as_pointer(number);
  }

  const Type& value_type(uint32_t number) { return check_value_type(type(number)); }
  static const Type& check_value_type(const Type& type) {
    if (!type.is_value || type.scalars > kValueScalars.most) [[unlikely]] {
      refuse_value_type(type);
    }
    return type;
  }

  // For moving scalars about: they may be of a closed region, which no nir op can use.
  Operand parts(uint32_t number) {
    const Id& found = id(number);
    if (found.kind != Id::Kind::value) [[unlikely]] {
      return pointer_as_value(number);
    }
    return {found.type, found.values};
  }

  Operand parts(uint32_t number, const Type& expected) {
    const Operand found = parts(number);
    require_shape(*found.type, expected);
    return found;
  }

  // These give scalars that can be used here.
  Operand operand(uint32_t number) { return visible(parts(number)); }
  Operand operand(uint32_t number, const Type& expected) {
    return visible(parts(number, expected));
  }
  Operand operand(uint32_t number, Numeric expected) {
    const Operand found = parts(number);
    if (found.numeric() != expected) require_type(*found.type, expected);
    return visible(found);
  }
  Value index(uint32_t number);  // A scalar integer of any size, in 32 bits.

  Value visible(Value value) { return builder.is_visible(value) ? value : escape(value); }
  Operand visible(Operand operand) {
    if (operand.size() > kMaxComponents) budget.charge(operand.size());
    for (uint32_t i = 0; i < operand.size(); ++i) operand.values[i] = visible(operand[i]);
    return operand;
  }

  std::optional<uint64_t> constant(Value value) const {
    return shader.is_constant(value) ? std::optional(shader[value].bits()) : std::nullopt;
  }
  // Nothing unless the id is a scalar whose value is known.
  std::optional<uint64_t> known_scalar(uint32_t number);
  uint32_t constant_integer(uint32_t number);

  // Room for a result. Define its id only when it is complete, since an operand may be that id.
  Value* allocate(const Type& type) {
    if (type.scalars > kMaxComponents) budget.charge(type.scalars);
    return arena.uninitialized<Value>(type.scalars);
  }

  // The id must be reserved.
  void define(uint32_t number, const Type& type, Value* values) {
    Id& defined = ids_[number];
    defined.kind = Id::Kind::value;
    defined.type = &type;
    defined.values = values;
  }

  void define(uint32_t number, const Type& type, const Pointer& pointer);
  // The same as `original`, which is a pointer or a value.
  void define_copy(uint32_t number, const Type& type, uint32_t original);

  void require(Features feature) const {
    if (!(features & feature)) malformed("it needs a capability that the module does not declare");
  }

  Stage stage() const { return shader.interface.stage; }
  void require_stage(Stage allowed) const {
    if (stage() != allowed) malformed("it is not allowed in this stage");
  }

  void require_shape(const Type& found, const Type& expected) {
    if (!same_shape(found, expected, budget)) wrong_shape(found, expected);
  }

  bool flushes_denormals(unsigned bits) const {
    return shader.interface.float_mode.denormals(bits) == nir::Denormals::flush;
  }

  void check_size() const { kNirInstructions.check(shader.size()); }

 private:
  [[noreturn]] void wrong_kind(uint32_t number, Id::Kind expected) const;
  [[noreturn]] static void wrong_shape(const Type& found, const Type& expected);
  [[noreturn]] static void refuse_value_type(const Type& type);
  Value escape(Value value);
  Operand pointer_as_value(uint32_t number);
  const Pointer& value_as_pointer(uint32_t number);

  std::span<Id> ids_;
};

// While it lives, float operations are exact whether or not the instruction is decorated.
class ExactScope {
 public:
  explicit ExactScope(Builder& builder) : builder_(builder), before_(builder.exact()) {
    builder.set_exact(true);
  }
  ExactScope(const ExactScope&) = delete;
  ExactScope& operator=(const ExactScope&) = delete;
  ~ExactScope() { builder_.set_exact(before_); }

 private:
  Builder& builder_;
  bool before_;
};

// A number in another size; `conversion` is u2u, i2i or f2f.
inline Value resize(Builder& builder, nir::Op conversion, nir::Type type, Value value) {
  return builder.type_of(value) == type ? value : builder.emit(conversion, type, {value});
}

}  // namespace scoria::vtn
