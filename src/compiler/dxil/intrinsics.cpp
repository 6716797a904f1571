#include "compiler/dxil/intrinsics.h"

#include "util/error.h"

namespace scoria::dxil {
namespace {

constexpr size_t kMostOperands = 18;
// By Type.
constexpr const char* kSuffixes[kScalarTypes] = {"",     ".i1",  ".i8",  ".i16", ".i32",
                                                 ".i64", ".f16", ".f32", ".f64"};

}  // namespace

Type Intrinsics::type_of(char letter, Type overload) {
  const auto named = [&](const std::string& name, std::vector<Type> members) {
    return module_.structure("dx.types." + name, std::move(members));
  };
  const std::string suffix = kSuffixes[overload];
  // clang-format off
  switch (letter) {
    case 'v': return kVoid;
    case 'b': return kI1;
    case 'c': return kI8;
    case 'i': return kI32;
    case 'f': return kFloat;
    case 'o': return overload;
    case 'h': return named("Handle", {module_.pointer_to(kI8)});
    case 'r': return named("ResRet" + suffix, {overload, overload, overload, overload, kI32});
    case 'u': return named("CBufRet" + suffix, {overload, overload, overload, overload});
    case 'd': return named("Dimensions", {kI32, kI32, kI32, kI32});
    case 'q': return named("fouri32", {kI32, kI32, kI32, kI32});
    case 's': return named("splitdouble", {kI32, kI32});
    case 'n': return named("ResBind", {kI32, kI32, kI32, kI8});
    default:  return named("ResourceProperties", {kI32, kI32});
  }
  // clang-format on
}

Value Intrinsics::declare(const Intrinsic& intrinsic, Type overload) {
  std::vector<Type> signature = {type_of(intrinsic.signature[0], overload), kI32};
  for (const char letter : intrinsic.signature.substr(2)) {
    signature.push_back(type_of(letter, overload));
  }
  return module_.declare(fmt::format("dx.op.{}{}", intrinsic.family, kSuffixes[overload]),
                         std::move(signature), intrinsic.attributes);
}

Instruction& Intrinsics::call(const Intrinsic& intrinsic, Type overload,
                              std::span<const Value> arguments) {
  Value& function = functions_[intrinsic.number][overload];
  if (!function) function = declare(intrinsic, overload);
  const std::span<const Type> signature = module_[module_.pointee_of(function)].parts;
  SCORIA_ASSERT(signature.size() == arguments.size() + 2);

  std::array<Value, kMostOperands> operands = {function, module_.i32(intrinsic.number)};
  for (size_t i = 2; i < signature.size(); ++i) {
    operands[i] = arguments[i - 2] ? arguments[i - 2] : module_.undef(signature[i]);
    SCORIA_ASSERT(module_.type_of(operands[i]) == signature[i]);
  }
  Instruction& instruction =
      module_.append(ll::kCall, signature[0], std::span(operands).first(signature.size()));
  instruction.comment = intrinsic.name;
  return instruction;
}

}  // namespace scoria::dxil
