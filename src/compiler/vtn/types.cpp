#include "compiler/vtn/types.h"

#include "compiler/vtn/instruction.h"

namespace scoria::vtn {
namespace {

const char* base_name(Base base) {
  constexpr const char* kNames[] = {"", "bool", "int", "float", "pointer", "handle"};
  return kNames[static_cast<unsigned>(base)];
}

}  // namespace

bool same_parts(const Type& a, const Type& b, Budget& budget) {
  if (a.kind != b.kind || a.numeric != b.numeric || a.length != b.length) return false;
  if (a.numeric.base != Base::none) return true;
  budget.charge(a.element ? 1 : a.length);
  if (a.element) return same_shape(*a.element, *b.element, budget);
  for (uint32_t i = 0; i < a.length; ++i) {
    if (!same_shape(a.part(i), b.part(i), budget)) return false;
  }
  return true;
}

std::string describe(Numeric numeric) {
  std::string name = base_name(numeric.base);
  if (numeric.base != Base::boolean) name += std::to_string(numeric.bits);
  if (numeric.components > 1) name += "x" + std::to_string(numeric.components);
  if (numeric.columns > 1) name += "x" + std::to_string(numeric.columns);
  return name;
}

std::string describe(const Type& type) {
  switch (type.kind) {
    case Type::Kind::void_type:
      return "void";
    case Type::Kind::array:
      return type.length ? fmt::format("an array of {}", type.length) : "a runtime array";
    case Type::Kind::structure:
      return fmt::format("a structure of {}", type.length);
    case Type::Kind::pointer:
      return "a pointer";
    case Type::Kind::image:
      return "an image";
    case Type::Kind::sampler:
      return "a sampler";
    case Type::Kind::sampled_image:
      return "a sampled image";
    case Type::Kind::opaque:
      return "an opaque type";
    default:
      return describe(type.numeric);
  }
}

Numeric as_vector(const Type& type, Base base) {
  if (type.numeric.base != base || !type.is_vector_or_scalar()) {
    malformed("expected a scalar or vector of {} but found {}", base_name(base), describe(type));
  }
  return type.numeric;
}

Numeric as_scalar(const Type& type, Base base) {
  if (type.numeric.base != base || type.kind != Type::Kind::scalar) {
    malformed("expected a scalar {} but found {}", base_name(base), describe(type));
  }
  return type.numeric;
}

Numeric as_matrix(const Type& type) {
  if (type.kind != Type::Kind::matrix) malformed("expected a matrix but found {}", describe(type));
  return type.numeric;
}

void require_type(const Type& type, Numeric expected) {
  if (type.numeric != expected) {
    malformed("expected {} but found {}", describe(expected), describe(type));
  }
}

}  // namespace scoria::vtn
