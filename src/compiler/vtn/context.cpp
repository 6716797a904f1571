#include "compiler/vtn/context.h"

#include "compiler/vtn/pointers.h"
#include "util/bits.h"

namespace scoria::vtn {

Context::Context(const Module& source, const Options& wanted, nir::Shader& target,
                 nir::RewriteGate& gate)
    : module(source),
      options(wanted),
      arena(target.arena()),
      shader(target),
      builder(target, gate, wanted.relaxes_to_halves ? &relaxation : nullptr),
      variables(builder),
      decorations(arena.array<const Decoration*>(source.id_bound)),
      ids_(arena.array<Id>(source.id_bound)) {}

Value Context::index(uint32_t number) {
  const Operand found = parts(number);
  if (found.numeric() == kInteger32) return visible(found[0]);
  as_scalar(*found.type, Base::integer);
  if (const auto known = constant(found[0])) {
    return builder.u32(static_cast<uint32_t>(sign_extend(*known, found.numeric().bits)));
  }
  return builder.i2i(nir::kWord, visible(found[0]));
}

void Context::define(uint32_t number, const Type& type, const Pointer& pointer) {
  Id& defined = ids_[number];
  defined.kind = Id::Kind::pointer;
  defined.type = &type;
  defined.pointer = &pointer;
  if (defined.non_uniform && !pointer.non_uniform) {
    Pointer* marked = arena.create<Pointer>(pointer);
    marked->non_uniform = true;
    defined.pointer = marked;
  }
}

void Context::define_copy(uint32_t number, const Type& type, uint32_t original) {
  if (type.kind != Type::Kind::pointer || (type.is_value && id(original).kind == Id::Kind::value)) {
    return define(number, check_value_type(type), parts(original, type).values);
  }
  const Pointer& copied = pointer(original);
  require_shape(*copied.pointee, *type.element);
  define(number, type, copied);
}

std::optional<uint64_t> Context::known_scalar(uint32_t number) {
  const Id& found = id(number);
  if (found.kind != Id::Kind::value || found.type->kind != Type::Kind::scalar) return std::nullopt;
  return constant(found.values[0]);
}

uint32_t Context::constant_integer(uint32_t number) {
  as_scalar(*parts(number).type, Base::integer);
  const std::optional<uint64_t> bits = known_scalar(number);
  if (!bits || *bits > UINT32_MAX) malformed("%{} is not a constant of up to 32 bits", number);
  return static_cast<uint32_t>(*bits);
}

void Context::wrong_kind(uint32_t number, Id::Kind expected) const {
  const Id::Kind found = ids_[number].kind;
  if (found == Id::Kind::unused) malformed("%{} is not defined", number);
  if (found == Id::Kind::reserved) malformed("%{} has no value here", number);
  switch (expected) {
    case Id::Kind::type:
      malformed("%{} is not a type", number);
    case Id::Kind::pointer:
      malformed("%{} is not a pointer", number);
    case Id::Kind::block:
      malformed("%{} is not a label", number);
    case Id::Kind::function:
      malformed("%{} is not a function", number);
    default:
      malformed("%{} is not a value", number);
  }
}

void Context::wrong_shape(const Type& found, const Type& expected) {
  const std::string wanted = describe(expected);
  const std::string given = describe(found);
  malformed("expected {} but found {}", wanted, given == wanted ? "one of other parts" : given);
}

void Context::refuse_value_type(const Type& type) {
  if (type.is_value) kValueScalars.check(type.scalars);
  if (type.kind == Type::Kind::pointer) {
    malformed("a pointer of this storage class is no value, with the declared capabilities");
  }
  malformed("there are no values of this type, which is {}", describe(type));
}

Value Context::escape(Value value) {
  budget.charge(most_breaks);
  check_size();
  return builder.escape(value);
}

}  // namespace scoria::vtn
