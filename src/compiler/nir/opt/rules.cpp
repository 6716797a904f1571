// What the matcher that is generated from rules.py stands on.
#include "compiler/nir/opt/rules.h"

#include "compiler/nir/evaluate.h"
#include "util/bits.h"

namespace scoria::nir {
namespace {

class Matcher {
 public:
  Matcher(Builder& builder, const Operation& root)
      : b_(builder), shader_(builder.shader()), root_(root) {}

#include "compiler/nir/rule_matcher.inc"

 private:
  Op op(Value value) const { return shader_.op(value); }
  Value source(Value value, unsigned index) const { return shader_[value].words[index]; }
  Type type(Value value) const { return shader_.type(value); }
  uint64_t bits(Value value) const { return shader_[value].bits(); }
  bool exact(Value value) const { return shader_[value].exact; }
  bool flushes_denormals() const { return shader_.interface.float_mode.flushes_any(); }

  static uint64_t sign_bit(Type type) { return uint64_t{1} << (type.bits() - 1); }
  static uint64_t integer(Type type, int64_t value) { return value & low_mask(type.bits()); }
  static uint64_t real(Type type, double value) { return from_float(value, type.bits()); }

  static uint64_t compute(Op op, Type result, Type size, std::array<uint64_t, 3> sources) {
    return evaluate(op, result.bits(), size.bits(), sources.data());
  }

  Builder& b_;
  const Shader& shader_;
  const Operation& root_;
};

}  // namespace

Value apply_rules(Builder& builder, const Operation& operation) {
  return Matcher(builder, operation).run();
}

}  // namespace scoria::nir
