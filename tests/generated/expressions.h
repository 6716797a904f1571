// Random GLSL expressions that have one value on every driver.
#pragma once

#include "generated/grammar.h"

namespace scoria::test {

struct ScalarType {
  enum class Kind : uint8_t { boolean, unsigned_integer, signed_integer, whole, real };

  std::string_view name;
  std::string_view vector_prefix;
  Kind kind;
  unsigned bits;
  std::string_view features = {};   // That a shader needs for it.
  std::string_view precision = {};  // Goes before the name in a declaration.

  bool is_integer() const { return kind == Kind::unsigned_integer || kind == Kind::signed_integer; }
};

extern const ScalarType kBoolType;
extern const ScalarType kUintType;

struct Variable {
  std::string name;
  const ScalarType* type;
  unsigned length = 0;  // Of an array or a vector.
  bool is_vector = false;
  bool is_uniform = false;  // Is only given values that all invocations of a workgroup share.
  bool is_writable = true;
};

// All text that it returns has the marks of draft.h.
class Expressions {
 public:
  Expressions(const Grammar& grammar, Random& random, TraitSet shader_traits);

  TraitSet traits;
  std::vector<Variable> in_scope;
  // Keeps to operands that all invocations of a workgroup share.
  bool uniform = false;

  // Takes all but the first variables out of scope.
  void forget_after(size_t kept);

  const ScalarType& any_type();
  const ScalarType& integer_type();
  // What may be stored in a variable of the type.
  std::string value(const ScalarType& type);
  // Likewise, made of a uint.
  std::string from_word(const std::string& word, const ScalarType& type);
  // A uint that depends on all of `text`.
  std::string digest(const std::string& text, const ScalarType& type);
  // Fills the placeholders of `pattern`; see expressions.cpp.
  std::string fill(std::string_view pattern, const ScalarType& type = kUintType);
  // Empty if the pool has nothing for this shader.
  std::string from_pool(std::string_view pool);

 private:
  // An earlier expression. Repeating it gives the compiler values to merge, or to wrongly merge.
  struct Echo {
    const ScalarType* type;
    std::string text;
    size_t variables;  // That were in scope.
  };

  std::string_view pick(std::string_view pool, const ScalarType& type);
  const ScalarType& type_of_kind(ScalarType::Kind kind);
  std::string expression(const ScalarType& type, unsigned depth);
  std::string expand(std::string_view pattern, const ScalarType& type, unsigned depth,
                     std::string first = {});
  std::string placeholder(char letter, const ScalarType& type, unsigned depth);
  std::string leaf(const ScalarType& type);
  std::string remember(const ScalarType& type, const std::string& text);
  std::string constant(const ScalarType& type);

  const Grammar& grammar_;
  Random& random_;
  std::vector<const ScalarType*> types_;
  std::map<const ScalarType*, TraitSet> type_traits_;
  TraitSet divergent_;
  std::vector<Echo> echoes_;
};

}  // namespace scoria::test
