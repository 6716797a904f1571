// What the matcher that is generated from rules.py stands on.
#include "compiler/nir/opt/rules.h"

#include <optional>

#include "compiler/nir/evaluate.h"
#include "util/bits.h"

namespace scoria::nir {
namespace {

constexpr unsigned kMaxProducts = 8;

using Sources = std::array<uint64_t, 3>;

class Matcher {
 public:
  Matcher(Builder& builder, const Operation& root)
      : b_(builder), shader_(builder.shader()), root_(root) {}

#include "compiler/nir/rule_matcher.inc"

  // Makes (a * b + c * d) + e into (e + a * b) + c * d, where every product fuses with an addition.
  // No pattern could say this for any number of products.
  Value start_products_from_term() {
    if (b_.exact() || flushes_denormals()) return kNoValue;
    for (const unsigned index : {0, 1}) {
      const Value products = root_.sources[index];
      const Value term = root_.sources[1 - index];
      if (is_product(products) || is_product(term) || !is_sum_of_products(products)) continue;
      if (b_.gate().allow("a sum of products starts from its other term")) {
        return add_products(term, products);
      }
    }
    return kNoValue;
  }

 private:
  bool is_loose(Value value, Op wanted) const {
    return op(value) == wanted && !exact(value) && b_.has_one_use(value);
  }

  bool is_product(Value value) const {
    return is_loose(is_loose(value, Op::fneg) ? source(value, 0) : value, Op::fmul);
  }

  // Of an ffma, or of a sum with a product: the source that the product is added to.
  std::optional<unsigned> addend_of(Value value) const {
    if (is_loose(value, Op::ffma)) return 2;
    if (!is_loose(value, Op::fadd)) return std::nullopt;
    if (is_product(source(value, 1))) return 0;
    return is_product(source(value, 0)) ? std::optional(1U) : std::nullopt;
  }

  bool is_sum_of_products(Value value) const {
    for (unsigned count = 1; count < kMaxProducts && !is_product(value); ++count) {
      const std::optional<unsigned> addend = addend_of(value);
      if (!addend) return false;
      value = source(value, *addend);
    }
    return is_product(value);
  }

  // NOLINTNEXTLINE(misc-no-recursion): to a depth of kMaxProducts.
  Value add_products(Value term, Value products) {
    if (is_product(products)) return b_.fadd(term, products);
    const unsigned addend = *addend_of(products);
    const Instr link = shader_[products];
    const Value sum = add_products(term, link.words[addend]);
    return link.op == Op::ffma ? b_.ffma(link.words[0], link.words[1], sum)
                               : b_.fadd(sum, link.words[1 - addend]);
  }

  Op op(Value value) const { return shader_.op(value); }
  Value source(Value value, unsigned index) const { return shader_[value].words[index]; }
  Type type(Value value) const { return shader_.type(value); }
  uint64_t bits(Value value) const { return shader_[value].bits(); }
  bool exact(Value value) const { return shader_[value].exact; }
  bool flushes_denormals() const { return shader_.interface.float_mode.flushes_any(); }

  static uint64_t sign_bit(Type type) { return uint64_t{1} << (type.bits() - 1); }
  static uint64_t integer(Type type, int64_t value) { return value & low_mask(type.bits()); }
  static uint64_t real(Type type, double value) { return from_float(value, type.bits()); }
  static uint64_t as_unsigned(int64_t value) { return static_cast<uint64_t>(value); }

  Builder& b_;
  const Shader& shader_;
  const Operation& root_;
};

}  // namespace

Value apply_rules(Builder& builder, const Operation& operation) {
  Matcher matcher(builder, operation);
  const Value replacement = matcher.run();
  return replacement || operation.op != Op::fadd ? replacement : matcher.start_products_from_term();
}

}  // namespace scoria::nir
